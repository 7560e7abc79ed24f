"""One client's connection, on any transport. The client's first command picks the dialect."""

import asyncio
import re
import time
from collections.abc import Awaitable
from typing import TYPE_CHECKING, Any, Protocol

from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.lines import BRIDGE, END_OF_INPUT
from turnwire.server.dialects import MSGPACK, find_frontend, load_frontend
from turnwire.server.dialects.text import TextFrontend
from turnwire.server.frontend import Frontend
from turnwire.server.session import Session

if TYPE_CHECKING:
    from turnwire.server.tether import Tether

_MSGPACK_ARRAYS = frozenset([*range(0x90, 0xA0), 0xDC, 0xDD])
# The first word of a line, after a byte order mark and an id.
_FIRST_WORD = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:\d++[ \t]++)?([^\s#]*)")
_BEFORE_DIALECT = (b"auth", b"bot")
_BRIDGE_START = re.compile(BRIDGE.encode() + rb" start (\w{16,64})\r?\n")
_SLICE = 1 << 12
"""The bytes that are decoded before other connections get a turn."""
_MAX_BUFFER = 1 << 17
"""The bytes that may wait to be decoded before reading pauses."""


class Transport(Protocol):
    """The part of `asyncio.Transport` that a connection uses."""

    def write(self, data: bytes) -> None: ...
    def pause_reading(self) -> None: ...
    def resume_reading(self) -> None: ...
    def close(self) -> None: ...


class Connection:
    """The transport calls `feed`, `end_input` and `set_writable`, and `close` once it is lost."""

    def __init__(self, session: Session, transport: Transport) -> None:
        self.session = session
        self.writable = True
        """False while the client lags in reading. Commands then wait, and progress is dropped."""
        self.held = b""
        """Replies that go out with the next write, so that they share its packet."""
        self.last_active = time.monotonic()
        self.closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        """Done once all work has been cancelled and the engine has been released."""
        self.frontend: Frontend[Any] = TextFrontend(self)
        self._transport = transport
        self._buffer = bytearray()
        self._next_slice: asyncio.Handle | None = None
        self._wants_input = self._reading = True
        self._has_dialect = self._mid_line = self._ended = False
        self._closing: asyncio.Task[None] | None = None
        self._tether: Tether | None = None
        session.connection = self

    def set_frontend(self, frontend: Frontend[Any]) -> None:
        """Uses this front end from now on, whatever the next command is."""
        self.frontend, self._has_dialect = frontend, True

    def feed(self, data: bytes) -> None:
        self._take(self._tether.filter(data) if self._tether else data)
        if self._tether and self._tether.has_ended:
            self.end_input()

    def _take(self, data: bytes) -> None:
        if self._closing or self._ended or not data:
            return
        if data.endswith(END_OF_INPUT):
            self._take(data.removesuffix(END_OF_INPUT))
            self.end_input()
        elif self._has_dialect and not self._buffer and len(data) <= _SLICE:
            self.frontend.feed(data)
        else:
            self._buffer += data
            (self._update_reading if self._next_slice else self._feed_slice)()

    def end_input(self) -> None:
        if self._tether and not self._tether.has_ended:
            self._tether.announce("the line was cut")  # Perhaps within a command.
            self.close()
        elif not (self._closing or self._ended):
            self._ended = True
            if not self._next_slice:
                self._feed_slice()

    def drain(self) -> None:
        """Winds up for a shutdown. A bridge leaves by itself, so that its analysis is not ended."""
        if self._tether:
            self._tether.ask_to_leave()
        else:
            self.end_input()

    def set_writable(self, writable: bool) -> None:
        self.writable = writable and not self._closing
        if self.writable:
            self.frontend.pump()

    def set_reading(self, wanted: bool) -> None:
        """Notes whether the front end has room for more input."""
        self._wants_input = wanted
        self._update_reading()
        if wanted:
            self._schedule_slice()

    def admit(self) -> None:
        """Runs before each command. Hosting overrides it, and raises to refuse the command."""

    def write(self, data: bytes) -> None:
        if self.held:
            data, self.held = self.held + data, b""
        if data and not self._closing:
            self.last_active = time.monotonic()
            self._transport.write(data)

    def announce(self, error: TurnwireError) -> None:
        """Tells the client, unasked, why the connection is about to close."""
        if self._tether:
            self._tether.announce(error.message)
        elif not self._closing:
            self.frontend.announce(error)

    def close(self) -> None:
        """Cancels all work. What has been written is still delivered."""
        if not self._closing:
            self.writable = False
            self._closing = asyncio.create_task(self._release(self.frontend.task))
            if self.held:
                self._transport.write(self.held)
            self.frontend.cancel()
            if self._tether:
                self._tether.release()
            self._transport.close()

    async def _release(self, cancelled: Awaitable[None] | None) -> None:
        try:
            if cancelled:
                await asyncio.gather(cancelled, return_exceptions=True)
            await self.session.close()
        finally:
            del self.frontend  # It refers to us, and no cycle should outlive a connection.
            if not self.closed.done():
                self.closed.set_result(None)

    def _write_unless_behind(self, data: bytes) -> None:
        """Writes what counts as no activity, and must not pile up for a client that lags."""
        if self.writable or self._closing:
            self._transport.write(data)

    def _update_reading(self) -> None:
        reading = self._wants_input and len(self._buffer) < _MAX_BUFFER
        if reading != self._reading and not self._closing:
            self._reading = reading
            (self._transport.resume_reading if reading else self._transport.pause_reading)()

    def _schedule_slice(self) -> None:
        if self._buffer and not self._next_slice:
            self._next_slice = asyncio.get_running_loop().call_soon(self._feed_slice)

    def _feed_slice(self) -> None:
        """Passes one slice of the buffer to the front end, and after the last, the end of input."""
        self._next_slice = None
        if self._closing:
            return
        may_feed = self._buffer and self._wants_input
        if may_feed and (size := _SLICE if self._has_dialect else self._detect_dialect()):
            piece = bytes(self._buffer[:size])
            del self._buffer[:size]
            self.frontend.feed(piece)
            self._schedule_slice()
        self._update_reading()
        if self._ended and not (self._buffer or self.frontend.ended):
            self.frontend.end_input()

    def _detect_dialect(self) -> int:
        """Picks the dialect if the next line decides it. Returns how many bytes may be passed on.

        Other lines are answered in text, one at a time, since `auth` changes what the next may do.
        """
        buffer = self._buffer
        if self.frontend.busy:
            self.frontend.on_idle = self._schedule_slice
            return 0
        if buffer[0] in _MSGPACK_ARRAYS and not self._mid_line:
            return self._pick(MSGPACK)
        end = buffer.find(b"\n", 0, _SLICE) + 1
        if not (end or self._ended or self._mid_line or len(buffer) >= _SLICE):
            return 0
        if not (self._tether or self._mid_line) and (start := _BRIDGE_START.match(buffer, 0, end)):
            from turnwire.server.tether import Tether

            self._tether = Tether(bytes(start[1]), self._write_unless_behind, self.close)
        if not self._mid_line:
            match = _FIRST_WORD.match(buffer, 0, end or _SLICE)
            word = bytes(match[1]) if match else b""
            # A JSON client could not read a refusal in text, so its front end refuses it.
            may_pick = self.session.authorized or word.startswith(b"{")
            if may_pick and word not in _BEFORE_DIALECT and (word or not end):
                return self._pick(find_frontend(word, self.session.bot.scheme))
        self._mid_line = not end
        return end or _SLICE

    def _pick(self, name: str | None) -> int:
        self.set_frontend(load_frontend(name)(self) if name else self.frontend)
        return _SLICE
