"""Joins the tournament page to a server, which it needs for the rules and boards of its games."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from aiohttp import web
from aiohttp.typedefs import Handler

from turnwire.clients.tournament.feed import Listener
from turnwire.clients.web.match import MatchPage
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.server.connection import Connection
from turnwire.server.service import Bot, Service
from turnwire.server.session import Session
from turnwire.server.transports.websocket import add_websocket, check_site


class Watched(NamedTuple):
    url: str
    listener: Listener


@web.middleware
async def _own_site_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    check_site(request)
    return await handler(request)


@asynccontextmanager
async def watch_match(store: Path, host: str, port: int) -> AsyncIterator[Watched]:
    """Serve the page while the block lasts. Its sessions get no engine that would think."""
    page, service = MatchPage(store), Service([Bot("random")])
    app = web.Application(middlewares=[_own_site_only])
    page.add_routes(app)
    add_websocket(app, lambda wire, address: Connection(Session(service), wire))
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            message = f"cannot listen on {host}:{port}: {error.strerror}"
            raise TurnwireError(Code.BAD_ARGUMENT, message) from None
        name = f"[{host}]" if ":" in host else host
        yield Watched(f"http://{name}:{runner.addresses[0][1]}", page.listener)
        await page.linger()
    finally:
        await runner.cleanup()
