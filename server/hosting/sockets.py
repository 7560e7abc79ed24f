"""Limits the web port's sockets before aiohttp takes them over.

aiohttp itself bounds neither their number nor the wait for a first request.
"""

import asyncio
from collections import Counter
from typing import cast

from aiohttp import web

from turnwire.server.hosting.admission import address_of
from turnwire.server.hosting.fair_queue import FairQueue
from turnwire.server.hosting.limits import HostLimits

REQUEST_SECONDS = 30.0
"""How long an HTTP connection may wait with no request, if the handshake time is no shorter."""
_SPARE_CONNECTIONS = 128
"""The sockets allowed for pages and health checks, beyond the limits on connections."""
MOST_BUFFERED = 1 << 14
"""The bytes that a socket may buffer before its turn. Beyond this, reading pauses."""


class SocketCount:
    """Counts sockets that have not been admitted as clients, in all and by address."""

    def __init__(self) -> None:
        self._count = 0
        self.by_address: Counter[str] = Counter()

    def has_room(self, address: str, limits: HostLimits) -> bool:
        return (
            self._count < limits.connections + _SPARE_CONNECTIONS
            and self.by_address[address] < limits.connections_per_address + _SPARE_CONNECTIONS
        )

    def count(self, address: str, change: int) -> None:
        self._count += change
        self.by_address[address] += change
        if not self.by_address[address]:
            del self.by_address[address]


class HttpSockets(SocketCount):
    """Counts the web port's open sockets."""

    def __init__(self) -> None:
        super().__init__()
        self.silent: dict[web.RequestHandler, asyncio.TimerHandle] = {}
        """The sockets that have not yet made a request, each with the timer that will close it."""

    def note_request(self, handler: web.RequestHandler) -> None:
        if deadline := self.silent.pop(handler, None):
            deadline.cancel()


class HttpSocket(asyncio.Protocol):
    """A socket that aiohttp gets only in its turn, so that abandoning it sooner costs little."""

    def __init__(
        self, sockets: HttpSockets, limits: HostLimits, queue: FairQueue, server: web.Server
    ) -> None:
        self._sockets, self._limits, self._queue, self._server = sockets, limits, queue, server
        self._buffered = b""
        self._waiting: asyncio.Task[None] | None = None
        self._handler: web.RequestHandler | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._address = address_of(transport)
        if not self._sockets.has_room(self._address, self._limits):
            return transport.close()
        self._sockets.count(self._address, 1)
        self._waiting = asyncio.create_task(self._hand_over())

    def connection_lost(self, exc: Exception | None) -> None:
        if self._waiting:
            self._waiting.cancel()
            # The task's traceback refers to us, and a flood of cycles would mean long collections.
            self._waiting = None
            self._sockets.count(self._address, -1)
        if self._handler:
            self._sockets.note_request(self._handler)
            self._handler.connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._handler:
            return self._handler.data_received(data)
        self._buffered += data
        if len(self._buffered) > MOST_BUFFERED:
            self._transport.pause_reading()

    def pause_writing(self) -> None:
        assert self._handler
        self._handler.pause_writing()

    def resume_writing(self) -> None:
        assert self._handler
        self._handler.resume_writing()

    async def _hand_over(self) -> None:
        await self._queue.wait(self._address)
        if self._transport.is_closing():
            return
        self._handler = handler = self._server()
        seconds = min(self._limits.handshake_time, REQUEST_SECONDS)
        deadline = asyncio.get_running_loop().call_later(seconds, handler.force_close)
        self._sockets.silent[handler] = deadline
        handler.connection_made(self._transport)
        buffered, self._buffered = self._buffered, b""
        if len(buffered) > MOST_BUFFERED:
            self._transport.resume_reading()
        if buffered:
            handler.data_received(buffered)
