"""What all wrapped programs share: starting, restarting, deadlines and abandoned searches."""

import asyncio
import logging
import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, Protocol, TypeVar

from turnwire.engine.players.foreign.process import Launched, Process
from turnwire.engine.players.interface import Engine
from turnwire.engine.rules.game import Game
from turnwire.engine.search.control import Control
from turnwire.engine.support.processes.programs import program_name
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option, Settings, Value, find_option
from turnwire.protocol.values import Clock, Info

T = TypeVar("T")

DEFAULT_MOVE_TIME = 1.0
"""The seconds for a search with no limit, in dialects whose engines would otherwise never stop."""
MOST_OPTIONS = 1000

_REPLY_TIMEOUT = Option("TURNWIRE_ENGINE_PATIENCE", "float", minimum=0.01, maximum=86400)
_ABANDON_SECONDS = 1.0
"""How long an abandoned search has to end, before its program is killed."""

GameSetup = tuple[type[Game], Settings, str | None]
"""A game's rules, options and starting position, which is everything but its moves."""

_log = logging.getLogger(__name__)


def reply_timeout() -> float:
    """Returns the seconds allowed for a handshake, or for any answer that needs no search."""
    return float(_REPLY_TIMEOUT.read(os.environ.get(_REPLY_TIMEOUT.name) or 15))


def setup_of(game: Game) -> GameSetup:
    return type(game), dict(game.settings), game.start


class Search(Protocol):
    """What a program's driver needs of a `SearchReader`. A kernel cannot derive from that class."""

    control: Control
    stop_lines: tuple[str, ...]
    must_stop: bool

    def read(self, line: str) -> str | None: ...


class SearchReader(ABC):
    """Reads a program's output during one search."""

    stop_lines: tuple[str, ...] = ()
    """The lines that ask the program to answer at once."""
    must_stop = False
    """Whether the dialect obliges the program to obey those lines."""

    def __init__(self, control: Control) -> None:
        self.control = control

    @abstractmethod
    def read(self, line: str) -> str | None:
        """Reads one line, and returns the program's answer if the line gives it."""

    def info(self) -> Info:
        """Returns the program's latest report of its progress."""
        return Info()

    def report(self) -> None:
        if self.control.listener:
            self.control.report(self.info())


class RelayReader(SearchReader):
    """Passes on the output of a relayed command, up to the line for which `ends` is true."""

    def __init__(
        self,
        control: Control,
        on_line: Callable[[str], None],
        ends: Callable[[str], bool],
        stop_lines: tuple[str, ...] = (),
    ) -> None:
        super().__init__(control)
        self.stop_lines, self.must_stop = stop_lines, bool(stop_lines)
        self._on_line, self._ends, self._caller = on_line, ends, control

    def read(self, line: str) -> str | None:
        if self._ends(line):
            return line
        if self.control is self._caller:  # The search has not been abandoned.
            self._on_line(line)
        return None


class ForeignEngine(Engine, Launched):
    """A wrapped program. It is killed whenever its state is in doubt, and restarted when needed."""

    awaited: ClassVar[str] = "a move"
    """The name of the line that ends a search, for error messages."""
    can_ponder: ClassVar[bool] = False
    _process: Process

    def __init__(self, spec: str) -> None:
        super().__init__()
        self._command = spec.partition(":")[2].strip()
        self.name = program_name(self._command)
        self._reply_timeout = reply_timeout()
        self._grace = self._reply_timeout / 3
        """The seconds by which a search may overrun its time, or go on after a `stop`."""
        self._started = False
        self._abandoned: asyncio.Task[None] | None = None

    @abstractmethod
    async def _initialise(self) -> None:
        """Does the handshake with a new process, and forgets what the last one was told."""

    async def _set(self, option: Option, value: Value) -> None:
        """Sends an option to the process, in dialects that have options."""

    @property
    def _is_running(self) -> bool:
        return self._started and self._process.alive

    async def open(self) -> None:
        if self._abandoned:
            await asyncio.shield(self._abandoned)
            self._abandoned = None
        if not self._is_running:
            await self._start()

    def require_alive(self) -> None:
        if self._started and not self._process.alive:
            raise self._process.crash()

    async def close(self) -> None:
        if self._started:
            self._process.send("quit")
            await self._process.close()
        if self._abandoned:
            await self._abandoned

    async def configure(self, name: str, value: object) -> None:
        await self.open()
        option = find_option(self.options, name)
        checked = option.read(value)
        if not str(checked).isprintable():
            message = f"{option.name} must be one line of text, not {shown(value)}"
            raise TurnwireError(Code.BAD_OPTION, message)
        await self._set(option, checked)
        if option.kind != "button":
            self.settings[option.name] = checked

    async def _start(self) -> None:
        if self._started:
            await self._process.close(0)
            _log.info("restarting %s", self._process.name)
        self._process, self._started = Process(self._command, self.launch), True
        try:
            await self._process.start()
            await self._initialise()
            for name, value in self.settings.items():
                await self._set(find_option(self.options, name), value)
        except BaseException:
            await self._process.close(0)
            raise

    async def _expect(self, read: Callable[[str], T | None], what: str) -> T:
        """Awaits an answer that needs no search, and kills the program if that fails."""
        try:
            if (answer := self._process.answer_at_once(read)) is not None:
                return answer
            return await self._process.expect(read, self._reply_timeout, what)
        except BaseException:
            self._process.kill()
            raise

    async def _await_search(self, search: Search, seconds: float | None) -> str:
        """Awaits the answer to a search that has been sent, for `seconds` or until after a stop."""
        process = self._process
        try:
            if (answer := process.answer_at_once(search.read)) is not None:
                return answer
        except BaseException:
            process.kill()
            raise
        return await self._follow_search(search, seconds)

    async def _follow_search(self, search: Search, seconds: float | None) -> str:
        """Waits on the event loop, where the search can be stopped or abandoned."""
        process, control = self._process, search.control

        def stop() -> None:
            if search.stop_lines:
                process.send(*search.stop_lines)
            if search.must_stop:
                process.shorten_deadline(self._grace)

        if control.stopped and search.must_stop:
            seconds = self._grace
        try:
            with control.on_stop(stop):
                return await process.expect(search.read, seconds, self.awaited)
        except asyncio.CancelledError:
            if not control.stopped:
                stop()
            search.control = Control()
            self._abandoned = asyncio.create_task(self._drain(search))
            raise
        except BaseException:
            process.kill()
            raise

    async def _drain(self, search: Search) -> None:
        """Reads an abandoned search to its end, so that the next one does not get its output."""
        try:
            await self._process.expect(search.read, _ABANDON_SECONDS, self.awaited)
        except TurnwireError:
            self._process.kill()

    def _refused(self, what: str, answer: str) -> TurnwireError:
        return TurnwireError(Code.ENGINE_REFUSED, f"{self.name} refused {what}: {shown(answer)}")

    def _unsupported(self, why: str) -> TurnwireError:
        return TurnwireError(Code.UNSUPPORTED, f"{self.name} {why}")


def without_overtime(clock: Clock) -> Clock:
    """Returns the nearest clock that the chess dialects can state. It never overstates the time."""
    if not clock.period or clock.moves:
        return clock
    if clock.remaining <= 0:
        return Clock(clock.period, moves=clock.period_moves)
    share = clock.period / max(clock.period_moves, 1)
    return Clock(clock.remaining + share, clock.increment + share)
