"""Serves the tournament page, with a server that supplies the rules and boards of its games."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from turnwire.clients.tournament.feed import Feed
from turnwire.clients.web.match import MatchPage
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.server.connection import Connection
from turnwire.server.service import Bot, Service
from turnwire.server.session import Session
from turnwire.server.transports.websocket import add_websocket, check_site

_HOST = "127.0.0.1"


@web.middleware
async def _own_site_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    check_site(request)
    return await handler(request)


@asynccontextmanager
async def serve_match_page(store: Path, port: int, feed: Feed) -> AsyncIterator[str]:
    """Serves the page of a feed, and yields its URL. The only engine, `random`, never thinks."""
    page, service = MatchPage(store), Service([Bot("random")])
    app = web.Application(middlewares=[_own_site_only])
    page.add_routes(app)
    feed.listen(page.listener)
    add_websocket(app, lambda wire, address: Connection(Session(service), wire))
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, _HOST, port).start()
        except OSError as error:
            message = f"cannot listen on {_HOST}:{port}: {error.strerror}"
            raise TurnwireError(Code.BAD_ARGUMENT, message) from None
        yield f"http://{_HOST}:{runner.addresses[0][1]}"
        await page.wait_for_last_poll()
    finally:
        await runner.cleanup()
