"""The web port: the protocol over WebSocket, `/metrics`, and the routes that a host adds."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from functools import partial
from math import inf

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from turnwire.protocol.errors import TurnwireError
from turnwire.server.hosting import metrics
from turnwire.server.hosting.admission import Admission, address_of
from turnwire.server.hosting.fair_queue import FairQueue
from turnwire.server.hosting.sockets import REQUEST_SECONDS, HttpSocket, HttpSockets
from turnwire.server.transports.websocket import add_websocket

Routes = Callable[[web.Application], None]

_SMALL_UPLOAD = 1 << 16
"""In bytes. Larger uploads are let through slowly, since detecting a charset can delay games."""


def bearer_token(request: web.Request) -> str:
    return request.headers.get("Authorization", "").partition(" ")[2]


def _is_our_fault(record: logging.LogRecord) -> bool:
    """Drops aiohttp's reports of malformed requests, which quote any password in them."""
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, HttpProcessingError | ConnectionError)


log = logging.getLogger(__name__)
log.addFilter(_is_our_fault)


class WebListener:
    """The web port's application, whose sockets and requests all wait in fair queues."""

    def __init__(self, admission: Admission, names: Sequence[str]) -> None:
        self._admission = admission
        self.app = web.Application(middlewares=[self._queue_request])
        self.app.router.add_get("/metrics", self._report_metrics)
        add_websocket(self.app, admission.for_transport("websocket"), names, admission.service)
        self._sockets = HttpSockets()
        self._requests = FairQueue("requests", share=0.25)
        self._large_bodies = FairQueue("uploads", share=0.01)
        self._small_uploads = FairQueue("uploads", share=0.25, most_waiting=64)
        self._large_uploads = FairQueue("uploads", share=0.02, most_waiting=64)
        self.runner = web.AppRunner(
            self.app,
            access_log=None,
            logger=log,
            shutdown_timeout=1.0,
            keepalive_timeout=REQUEST_SECONDS,
            handler_cancellation=True,
            auto_decompress=False,
        )

    def accept(self) -> asyncio.Protocol:
        assert self.runner.server
        return HttpSocket(self._sockets, self._admission.limits, self._requests, self.runner.server)

    @web.middleware
    async def _queue_request(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Makes a request wait its turn. To refuse a flood would cost as much as to serve it."""
        self._sockets.note_request(request.protocol)
        await self._requests.wait(address := address_of(request.transport))
        if absent := request.match_info.http_exception:  # Raising it would leave a large cycle.
            return web.Response(status=absent.status, headers=absent.headers, body=absent.body)
        if request.method != "POST":
            return await handler(request)
        if (request.content_length or inf) > _SMALL_UPLOAD:
            await self._large_bodies.wait(address)  # The sender holds the body until then.
        try:
            body = await asyncio.wait_for(request.read(), REQUEST_SECONDS)
            uploads = self._large_uploads if len(body) > _SMALL_UPLOAD else self._small_uploads
            return await uploads.run(address, partial(handler, request))
        except TimeoutError:
            raise web.HTTPRequestTimeout from None
        except TurnwireError as error:
            raise web.HTTPTooManyRequests(text=f"{error.message}\n") from None

    async def _report_metrics(self, request: web.Request) -> web.Response:
        try:
            self._admission.service.verify(bearer_token(request))
        except TurnwireError:
            raise web.HTTPUnauthorized(
                headers={"WWW-Authenticate": "Bearer"}, text="send the token as a bearer token\n"
            ) from None
        metrics.COMMANDS.inc(self._admission.commands)
        self._admission.commands = 0
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})
