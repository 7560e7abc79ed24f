"""Serves the browser's pages, their assets, and each ruleset's own `web` folder."""

import asyncio
from functools import cache, partial
from pathlib import Path

from aiohttp import web

from turnwire.clients.bridge.script import connect_script
from turnwire.clients.replays.web_files import ASSETS, TYPES, files_in, game_folders
from turnwire.clients.web.decoding import UploadDecoder
from turnwire.engine.rules.registry import catalogue
from turnwire.engine.support.extras import install_command
from turnwire.protocol.errors import TurnwireError

# The title and style sheets of each page, by the name of its folder in `assets/pages/`.
_PAGES = {
    "play": ("Turnwire", "base board panels play layout"),
    "arena": ("Turnwire arena", "base board panels play layout arena"),
    "match": ("Turnwire", "base board panels replay match"),
}
HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def add_board(app: web.Application) -> None:
    """Serves the board at `/`. The page needs the protocol at `/ws`."""
    add_page(app, "play")
    _add_decoding(app)


def add_arena(app: web.Application, home: str = "arena") -> None:
    """Serves the arena at `/arena`, the board at `/board`, and the page `home` at `/`."""
    add_page(app, home)
    _add_decoding(app)
    app.router.add_get("/arena", partial(_page, "arena"))
    app.router.add_get("/board", partial(_page, "play"))


def add_page(app: web.Application, name: str) -> None:
    """Serves one of the pages at `/`, together with everything that a page may load."""
    app.router.add_get("/", partial(_page, name))
    app.router.add_get("/connect.py", _bridge_script)
    app.router.add_get("/assets/{file:.+}", _asset)
    app.router.add_get("/missing-extras", _missing_extras)
    app.router.add_get("/games/", _game_index)
    app.router.add_get("/games/{ruleset}/{file:.+}", _game_asset)


async def _page(name: str, request: web.Request) -> web.Response:
    return web.Response(text=_html(name), content_type="text/html", headers=HEADERS)


@cache
def _html(name: str) -> str:
    title, sheets = _PAGES[name]
    links = (f'<link rel="stylesheet" href="assets/css/{sheet}.css">' for sheet in sheets.split())
    template = (ASSETS / "page.html").read_text(encoding="utf-8")
    return template.format(title=title, styles="\n  ".join(links), page=name)


async def _bridge_script(request: web.Request) -> web.Response:
    """Sends the script behind `turnwire connect`, for a machine that has only Python."""
    headers = {**HEADERS, "Content-Type": "text/x-python; charset=utf-8"}
    return web.Response(body=await asyncio.to_thread(connect_script), headers=headers)


async def _asset(request: web.Request) -> web.FileResponse:
    return _send(ASSETS, request.match_info["file"])


async def _game_index(request: web.Request) -> web.Response:
    folders = await asyncio.to_thread(game_folders)
    index = {name: sorted(files_in(folder)) for name, folder in folders.items()}
    return web.json_response(index, headers=HEADERS)


async def _game_asset(request: web.Request) -> web.FileResponse:
    folder = (await asyncio.to_thread(game_folders)).get(request.match_info["ruleset"])
    if folder is None:
        raise web.HTTPNotFound
    return _send(folder, request.match_info["file"])


async def _missing_extras(request: web.Request) -> web.Response:
    """Sends the command that installs each missing library of games, by the name of its extra."""

    def find() -> dict[str, str]:
        extras = {provider.missing_extra for provider in {offer.provider for offer in catalogue()}}
        return {extra: install_command(extra) for extra in sorted(filter(None, extras))}

    return web.json_response(await asyncio.to_thread(find), headers=HEADERS)


def _add_decoding(app: web.Application) -> None:
    decoder = UploadDecoder()
    app.router.add_post("/decode", partial(_decode, decoder))
    app.on_cleanup.append(lambda app: decoder.close())


async def _decode(decoder: UploadDecoder, request: web.Request) -> web.Response:
    data = await request.read()
    try:
        text = await decoder.decode(data)
    except TurnwireError as error:
        return web.json_response({"error": error.message}, headers=HEADERS)
    return web.json_response({"text": text}, headers=HEADERS)


def _send(folder: Path, name: str) -> web.FileResponse:
    """Sends a file. Its name is looked up, not joined to a path, so it cannot escape the folder."""
    path = files_in(folder).get(name)
    if path is None:
        raise web.HTTPNotFound
    return web.FileResponse(path, headers={**HEADERS, "Content-Type": TYPES[path.suffix]})
