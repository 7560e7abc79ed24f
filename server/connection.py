"""One client, on any transport: its first command picks the dialect."""

from __future__ import annotations

import asyncio
import pkgutil
import re
from collections.abc import Awaitable
from typing import Any, Protocol

from turnwire.protocol.lines import END_OF_INPUT, MAX_MESSAGE
from turnwire.server.dialects.text import TextFrontend
from turnwire.server.frontend import Frontend
from turnwire.server.session import Session

_DIALECTS = {
    b"uci": "uci:UciFrontend",
    b"ugi": "ugi:UgiFrontend",
    b"xboard": "cecp:CecpFrontend",
}
_RPC = "rpc:RpcFrontend"
_MSGPACK_ARRAYS = frozenset([*range(0x90, 0xA0), 0xDC, 0xDD])
# The first word of a line, after a byte order mark and an id.
_FIRST_WORD = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:\d++[ \t]++)?([^\s#]*)")
_NEUTRAL = (b"", b"auth", b"bot")


class Wire(Protocol):
    """The part of `asyncio.Transport` that a connection uses."""

    def write(self, data: bytes) -> None: ...
    def pause_reading(self) -> None: ...
    def resume_reading(self) -> None: ...
    def close(self) -> None: ...


class Connection:
    """A transport calls `feed`, `end_input`, `set_writable` and, once it is lost, `close`."""

    def __init__(self, session: Session, wire: Wire) -> None:
        self.session = session
        self.writable = True
        """False while the client is behind with reading: commands wait, progress is dropped."""
        self.closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        """Done once the work is cancelled and the engine released."""
        self.frontend: Frontend[Any] = TextFrontend(self)
        self._wire = wire
        self._reading = True
        self._ended = False
        self._closing: asyncio.Task[None] | None = None
        self._opening: bytearray | None = bytearray()  # input held until the dialect is known
        self._scanned = 0
        self._mid_line = False
        session.on_taken_over = self.close

    def feed(self, data: bytes) -> None:
        if self._closing or self._ended or not data:
            return
        if data.endswith(END_OF_INPUT):
            self.feed(data.removesuffix(END_OF_INPUT))
            self.end_input()
        elif self._opening is None:
            self.frontend.feed(data)
        else:
            self._opening += data
            self._open()

    def end_input(self) -> None:
        if not (self._closing or self._ended):
            self._ended = True
            if self._opening is None:
                self.frontend.end_input()
            else:
                self._open()

    def set_writable(self, writable: bool) -> None:
        self.writable = writable and not self._closing
        if self.writable:
            self.frontend.pump()

    def set_reading(self, reading: bool) -> None:
        if reading != self._reading and not self._closing:
            self._reading = reading
            (self._wire.resume_reading if reading else self._wire.pause_reading)()

    def admit(self) -> None:
        """Called before each command. Hosting raises here to refuse it."""

    def write(self, data: bytes) -> None:
        if not self._closing:
            self._wire.write(data)

    def close(self) -> None:
        """Cancel all work. What has been written is still delivered."""
        if not self._closing:
            self.writable = False
            self._closing = asyncio.create_task(self._release(self.frontend.task))
            self.frontend.cancel()
            self._wire.close()

    async def _release(self, cancelled: Awaitable[None] | None) -> None:
        try:
            if cancelled:
                await asyncio.gather(cancelled, return_exceptions=True)
            await self.session.close()
        finally:
            if not self.closed.done():
                self.closed.set_result(None)

    def _open(self) -> None:
        """Answer, in text and one by one, the lines that pick no dialect; then hand over."""
        held = self._opening
        while held and not self._closing:
            if self.frontend.busy:
                self.set_reading(len(held) < MAX_MESSAGE)
                self.frontend.on_idle = self._open
                return
            self.set_reading(True)
            if held[0] in _MSGPACK_ARRAYS and not self._mid_line:
                return self._pick(_RPC)
            end = held.find(b"\n", self._scanned) + 1
            if not (end or self._ended or self._mid_line or len(held) > MAX_MESSAGE):
                self._scanned = len(held)
                return
            line = bytes(held[: end or len(held)])
            word = match[1] if (match := _FIRST_WORD.match(line)) else b""
            if self.session.authorized and word not in _NEUTRAL and not self._mid_line:
                return self._pick(_DIALECTS.get(word))
            del held[: len(line)]
            self._scanned, self._mid_line = 0, not end
            self.frontend.feed(line)
        if self._ended:
            self.frontend.end_input()

    def _pick(self, dialect: str | None) -> None:
        held, self._opening = bytes(self._opening or b""), None
        if dialect:
            self.frontend = pkgutil.resolve_name(f"turnwire.server.dialects.{dialect}")(self)
        self.frontend.feed(held)
        if self._ended:
            self.frontend.end_input()
