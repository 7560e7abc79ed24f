"""The arena's HTTP API: lists of players and games, and each game as JSON or as a file."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import PurePath
from typing import Any

from aiohttp import web

from turnwire.engine.records.formats import format_named_by
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.table import COMMANDS
from turnwire.server.arena.arena import Arena
from turnwire.server.arena.games import listings, stored_games
from turnwire.server.hosting.admission import address_of
from turnwire.server.hosting.web import bearer_token
from turnwire.server.service import Service

_Handler = Callable[[web.Request], Awaitable[web.Response]]
_STATUSES: dict[str, int] = {Code.NOT_FOUND: 404, Code.UNAUTHORIZED: 401, Code.LIMIT: 429}
_HEADERS = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-cache"}


def add_api(app: web.Application, arena: Arena, service: Service) -> None:
    """Adds the routes under `/api`. If the host has a token, requests need it as a bearer token."""

    async def players(request: web.Request) -> web.Response:
        filters = _filters(request, "arena-players")
        found = await arena.store.read(partial(listings.players, **filters))
        return _page(request, found, filters, {"page": filters.get("page", 1) + 1})

    async def games(request: web.Request) -> web.Response:
        filters = _filters(request, "arena-games")
        found = await arena.store.read(partial(listings.games, **filters))
        return _page(request, found, filters, {"before": found[-1]["number"]} if found else {})

    async def player(request: web.Request) -> web.Response:
        found = await arena.store.read(listings.player, request.match_info["name"])
        return web.json_response(found)

    async def game(request: web.Request) -> web.Response:
        if live := arena.games.live.get(game_id := request.match_info["id"]):
            return web.json_response(live.snapshot())
        return web.json_response((await arena.games.finished(game_id))[1])

    async def file(request: web.Request) -> web.Response:
        game_id, suffix = request.match_info["id"], request.match_info["suffix"]
        if not (kind := format_named_by(PurePath(request.path))):
            raise TurnwireError(Code.NOT_FOUND, f"no format ends in .{shown(suffix)}")
        if not (found := await arena.store.read(stored_games.finished, game_id)):
            raise TurnwireError(Code.NOT_FOUND, f"there is no finished game {shown(game_id)}")
        text = await arena.files.write(found[1], kind)
        saved = {"Content-Disposition": f'attachment; filename="{found[0].id}.{suffix}"'}
        return web.Response(text=text, headers=saved)

    async def guarded(handler: _Handler, request: web.Request) -> web.Response:
        try:
            service.verify(bearer_token(request))
            run_in_queue = arena.queues.replay if handler is file else arena.queues.lists.run
            response = await run_in_queue(address_of(request.transport), partial(handler, request))
        except TurnwireError as error:
            refusal = {"code": error.code, "message": error.message}
            response = web.json_response(refusal, status=_STATUSES.get(error.code, 400))
        response.headers.update(_HEADERS)
        return response

    routes = {
        "players": players,
        "players/{name}": player,
        "games": games,
        "games/{id:[0-9a-z]+}": game,
        "games/{id:[0-9a-z]+}.{suffix:[a-z]+}": file,
    }
    for path, handler in routes.items():
        app.router.add_get(f"/api/{path}", partial(guarded, handler))


def _filters(request: web.Request, command: str) -> dict[str, Any]:
    """Reads a request's query as the arguments of a command."""
    return COMMANDS[command].bind((), dict(request.query))[1]


def _page(
    request: web.Request, found: list[Any], filters: dict[str, Any], next_page: dict[str, int]
) -> web.Response:
    """Returns a page of results, with a link to the next page if this one is full."""
    response = web.json_response(found)
    if len(found) == filters.get("limit", listings.PAGE):
        response.headers["Link"] = f'<{request.rel_url.update_query(next_page)}>; rel="next"'
    return response
