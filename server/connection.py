"""One client, on any transport: its first command picks the dialect."""

from __future__ import annotations

import asyncio
import pkgutil
import re
from collections.abc import Awaitable
from typing import Any, Protocol

from turnwire.protocol.lines import END_OF_INPUT
from turnwire.server.dialects.text import TextFrontend
from turnwire.server.frontend import Frontend
from turnwire.server.session import Session

_DIALECTS = {
    b"uci": "uci:UciFrontend",
    b"ugi": "ugi:UgiFrontend",
    b"usi": "usi:UsiFrontend",
    b"ucci": "ucci:UcciFrontend",
    b"xboard": "cecp.frontend:CecpFrontend",
}
_RELAYS = {
    (b"uci", "uci"): "relays.uci:UciRelay",
    (b"ugi", "ugi"): "relays.uci:UgiRelay",
    (b"usi", "usi"): "relays.usi:UsiRelay",
    (b"ucci", "ucci"): "relays.ucci:UcciRelay",
    (b"xboard", "cecp"): "relays.cecp:CecpRelay",
}
"""By the first word, and the dialect of the bot's program."""
_RPC = "rpc:RpcFrontend"
_MSGPACK_ARRAYS = frozenset([*range(0x90, 0xA0), 0xDC, 0xDD])
# The first word of a line, after a byte order mark and an id.
_FIRST_WORD = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:\d++[ \t]++)?([^\s#]*)")
_NEUTRAL = (b"auth", b"bot")
_SLICE = 1 << 12
"""Bytes decoded before other connections get a turn."""
_MOST_HELD = 1 << 17
"""Bytes that wait to be decoded, before reading pauses."""


class Transport(Protocol):
    """The part of `asyncio.Transport` that a connection uses."""

    def write(self, data: bytes) -> None: ...
    def pause_reading(self) -> None: ...
    def resume_reading(self) -> None: ...
    def close(self) -> None: ...


class Connection:
    """A transport calls `feed`, `end_input`, `set_writable` and, once it is lost, `close`."""

    def __init__(self, session: Session, wire: Transport) -> None:
        self.session = session
        self.writable = True
        """False while the client is behind with reading: commands wait, progress is dropped."""
        self.closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        """Done once the work is cancelled and the engine released."""
        self.frontend: Frontend[Any] = TextFrontend(self)
        self._wire = wire
        self._held = bytearray()
        self._next_turn: asyncio.Handle | None = None
        self._wanted = self._reading = True  # by the front end, and from the wire
        self._picked = self._mid_line = self._ended = False
        self._closing: asyncio.Task[None] | None = None
        session.on_taken_over, session.connection = self.close, self

    def set_frontend(self, frontend: Frontend[Any]) -> None:
        """Speak this dialect from here on, whatever the next command is."""
        self.frontend, self._picked = frontend, True

    def feed(self, data: bytes) -> None:
        if self._closing or self._ended or not data:
            return
        if data.endswith(END_OF_INPUT):
            self.feed(data.removesuffix(END_OF_INPUT))
            self.end_input()
        elif self._picked and not self._held and len(data) <= _SLICE:
            self.frontend.feed(data)
        else:
            self._held += data
            (self._regulate if self._next_turn else self._take_turn)()

    def end_input(self) -> None:
        if not (self._closing or self._ended):
            self._ended = True
            if not self._next_turn:
                self._take_turn()

    def set_writable(self, writable: bool) -> None:
        self.writable = writable and not self._closing
        if self.writable:
            self.frontend.pump()

    def set_reading(self, wanted: bool) -> None:
        """The front end says whether it has room for more."""
        self._wanted = wanted
        self._regulate()
        if wanted:
            self._ask_for_turn()

    def admit(self) -> None:
        """Called before each command. Hosting raises here to refuse it."""

    def write(self, data: bytes) -> None:
        if data and not self._closing:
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

    def _regulate(self) -> None:
        reading = self._wanted and len(self._held) < _MOST_HELD
        if reading != self._reading and not self._closing:
            self._reading = reading
            (self._wire.resume_reading if reading else self._wire.pause_reading)()

    def _ask_for_turn(self) -> None:
        if self._held and not self._next_turn:
            self._next_turn = asyncio.get_running_loop().call_soon(self._take_turn)

    def _take_turn(self) -> None:
        """Pass one piece of the held input on; after the last, pass its end on."""
        self._next_turn = None
        if self._closing:
            return
        if self._held and self._wanted and (size := _SLICE if self._picked else self._open()):
            piece = bytes(self._held[:size])
            del self._held[:size]
            self.frontend.feed(piece)
            self._ask_for_turn()
        self._regulate()
        if self._ended and not (self._held or self.frontend.ended):
            self.frontend.end_input()

    def _open(self) -> int:
        """Pick the dialect, if the next line does. Returns how many bytes may be passed on.

        Lines that pick none are answered in text, and one by one, since `auth` changes the rest.
        """
        held = self._held
        if self.frontend.busy:
            self.frontend.on_idle = self._ask_for_turn
            return 0
        if held[0] in _MSGPACK_ARRAYS and not self._mid_line:
            return self._pick(_RPC)
        end = held.find(b"\n", 0, _SLICE) + 1
        if not (end or self._ended or self._mid_line or len(held) >= _SLICE):
            return 0
        if self.session.authorized and not self._mid_line:
            word = bytes(match[1]) if (match := _FIRST_WORD.match(held, 0, end or _SLICE)) else b""
            if word not in _NEUTRAL and (word or not end):
                relay = _RELAYS.get((word, self.session.bot.scheme))
                return self._pick(relay or _DIALECTS.get(word))
        self._mid_line = not end
        return end or _SLICE

    def _pick(self, dialect: str | None) -> int:
        self._picked = True
        if dialect:
            self.frontend = pkgutil.resolve_name(f"turnwire.server.dialects.{dialect}")(self)
        return _SLICE
