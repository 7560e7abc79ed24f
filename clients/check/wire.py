"""Exchanges lines with an engine, with a deadline on every wait and a transcript for the report."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Protocol

from turnwire.clients.check.verdict import Fail
from turnwire.protocol.errors import TurnwireError, shown
from turnwire.protocol.lines import LineReader, Overlong

_KEPT_LINES = 10_000
_SHOWN_LINES = 12
_SHOWN_RUN = 4
"""How many consecutive lines from the engine are shown, so that a flood cannot hide its cause."""


class EngineChannel(Protocol):
    """A program's pipes, or a connection."""

    async def start(self) -> None: ...
    def write(self, data: bytes) -> None: ...
    def close_input(self) -> None: ...
    async def close(self, grace: float = ...) -> None: ...


class ChannelFactory(Protocol):
    def __call__(
        self, *, on_data: Callable[[bytes], object], on_exit: Callable[[TurnwireError], object]
    ) -> EngineChannel: ...


class Wire:
    def __init__(self, make_channel: ChannelFactory, timeout: float) -> None:
        self.make_channel = make_channel
        self.channel = make_channel(on_data=self._receive, on_exit=self._end)
        self.timeout = timeout
        """The seconds allowed for an answer that needs no search."""
        self.split: Callable[[bytes], Iterable[str | Overlong]] = LineReader().feed
        self.transcript: deque[str] = deque(maxlen=_SHOWN_LINES)
        self._run_length = 0
        self._lines: deque[str] = deque(maxlen=_KEPT_LINES)
        self._changed = asyncio.Event()
        self._ending: TurnwireError | None = None

    def send(self, *lines: str) -> None:
        for line in lines:
            self.note(">", line)
        self.channel.write("".join(f"{line}\n" for line in lines).encode(errors="surrogateescape"))

    def close_input(self) -> None:
        self.note(">", "(end of input)")
        self.channel.close_input()

    async def until(
        self, is_due: Callable[[str], object], due: str, seconds: float | None = None
    ) -> list[str]:
        """Returns the lines up to the first that passes `is_due`. `due` describes that line."""
        seconds = seconds or self.timeout
        lines: deque[str] = deque(maxlen=_KEPT_LINES)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while (line := await self._next()) is not None:
                    lines.append(line)
                    if is_due(line):
                        return list(lines)
                raise Fail(f"{due} was due, but {self._ending}")
        raise Fail(f"{due} was due within {seconds:g} s, and did not come")

    async def listen(self, seconds: float) -> list[str]:
        """Returns the lines that have arrived by the end of this time."""
        await asyncio.sleep(seconds)
        lines = list(self._lines)
        self._lines.clear()
        return lines

    async def ends(self) -> bool:
        """Tells whether the program exits, or the connection closes, within the timeout."""
        with suppress(TimeoutError):
            async with asyncio.timeout(self.timeout):
                while await self._next() is not None:
                    pass
        return self.has_ended

    @property
    def has_ended(self) -> bool:
        return self._ending is not None

    def note(self, direction: str, line: str) -> None:
        """Adds a line to the transcript."""
        self._run_length = self._run_length + 1 if direction == "<" else 0
        if self._run_length > _SHOWN_RUN + 1:
            del self.transcript[1 - _SHOWN_RUN]
            self.transcript[1 - _SHOWN_RUN] = "< ..."
        self.transcript.append(f"{direction} {shown(line, 160) if line else ''}".rstrip())

    async def _next(self) -> str | None:
        while not self._lines and not self._ending:
            self._changed.clear()
            await self._changed.wait()
        return self._lines.popleft() if self._lines else None

    def _receive(self, data: bytes) -> None:
        try:
            for line in self.split(data):
                text = line.head if isinstance(line, Overlong) else line
                self.note("<", text)
                self._lines.append(text)
        except TurnwireError as error:
            self._end(error)
        self._changed.set()

    def _end(self, cause: TurnwireError) -> None:
        self._ending = self._ending or cause
        self._changed.set()
