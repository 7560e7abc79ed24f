"""Lets new TCP connections in by turns, so that a flood of them cannot hold up games.

To admit a client and see it off again costs as much as several moves.
"""

import asyncio
from collections.abc import Callable
from typing import cast

from turnwire.protocol.native.text import write_failure
from turnwire.server.hosting.admission import Admission, address_of
from turnwire.server.hosting.fair_queue import FairQueue
from turnwire.server.hosting.limits import refusal
from turnwire.server.hosting.sockets import MOST_BUFFERED, SocketCount

_MOST_HALF_CLOSED = 128
"""While more of an address's sockets wait, one whose input ends is taken to be abandoned."""


class TcpGate:
    def __init__(self, admission: Admission) -> None:
        self.admission = admission
        self.queue = FairQueue("connections", share=0.25)
        self.waiting = SocketCount()

    def accept(self, make_client: Callable[[], asyncio.Protocol]) -> asyncio.Protocol:
        """Returns a new socket's protocol. `make_client` makes the real one, in its turn."""
        return _WaitingSocket(self, make_client)


class _WaitingSocket(asyncio.Protocol):
    """Keeps a socket's first bytes until its turn, and then gives way to the real protocol."""

    def __init__(self, gate: TcpGate, make_client: Callable[[], asyncio.Protocol]) -> None:
        self._gate, self._make_client = gate, make_client
        self._buffered, self._has_ended = b"", False
        self._turn: asyncio.Task[None] | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport, gate = cast(asyncio.Transport, transport), self._gate
        self._address = address_of(transport)
        if not gate.waiting.has_room(self._address, gate.admission.limits):
            return self._turn_away()
        gate.waiting.count(self._address, 1)
        self._turn = asyncio.create_task(self._hand_over())

    def data_received(self, data: bytes) -> None:
        self._buffered += data
        if len(self._buffered) > MOST_BUFFERED:
            self._transport.pause_reading()

    def eof_received(self) -> bool:
        self._has_ended = True
        if self._gate.waiting.by_address[self._address] > _MOST_HALF_CLOSED:
            self._turn_away()
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        if self._turn:
            self._turn.cancel()
            self._stop_waiting()

    def _stop_waiting(self) -> None:
        self._turn = None
        self._gate.waiting.count(self._address, -1)

    def _turn_away(self) -> None:
        error = refusal("connections", "too many connections are waiting to be let in")
        self._transport.write(write_failure(None, None, error))
        self._transport.close()

    async def _hand_over(self) -> None:
        await self._gate.queue.wait(self._address)
        if self._transport.is_closing():
            return
        self._stop_waiting()
        self._transport.set_protocol(client := self._make_client())
        if len(self._buffered) > MOST_BUFFERED:
            self._transport.resume_reading()
        client.connection_made(self._transport)
        if self._buffered:
            client.data_received(self._buffered)
        if self._has_ended:
            client.eof_received()
