"""The running copies of a hosted bot's engine program, which its sessions borrow for each search.

There may be far more sessions than programs, so requests wait in a queue, by priority.
"""

import asyncio
import logging
import time
from bisect import insort
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from enum import IntEnum
from operator import attrgetter

from turnwire.engine import Code, Control, Engine, TurnwireError
from turnwire.server.hosting import metrics
from turnwire.server.hosting.limits import refusal

FIRST_BACK_OFF, LONGEST_BACK_OFF = 0.25, 30.0
"""The seconds to wait after a second failure in a row. Each further failure doubles the wait."""
IDLE_SECONDS = 30.0
"""How long an idle program is kept. The last idle program is kept for good."""
ANALYSIS_TURN = 1.0
"""How long endless analysis keeps its program while other analysis waits."""

log = logging.getLogger(__name__)


class Priority(IntEnum):
    """The kinds of search, in the order in which the queue serves them."""

    TIMED = 0
    BOUNDED = 1
    ENDLESS = 2


class BackOff:
    """The wait after failures in a row, either of one session's searches or of a pool's starts."""

    def __init__(self) -> None:
        self._failures = 0
        self._until = 0.0

    @property
    def seconds(self) -> float:
        return max(self._until - time.monotonic(), 0.0)

    def fail(self) -> float:
        """Counts a failure, and returns the seconds to wait."""
        doublings = min(self._failures - 1, 16)
        seconds = min(FIRST_BACK_OFF * 2**doublings, LONGEST_BACK_OFF) if self._failures else 0
        self._failures += 1
        self._until = time.monotonic() + seconds
        return seconds

    def clear(self) -> None:
        self._failures, self._until = 0, 0.0


@dataclass(eq=False)
class PoolRequest:
    """A session's request for a program."""

    owner: object
    """A token that identifies the session's current game."""
    priority: Priority
    timeout: float | None
    """The longest wait for a program, in seconds."""
    control: Control = field(default_factory=Control)
    """Stopping this ends the wait. The pool stops endless analysis here to get a program back."""
    back_off: BackOff = field(default_factory=BackOff)
    """Each session has its own, so that a game which crashes the program holds up no other."""
    wakeup: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass(eq=False)
class PooledProgram:
    engine: Engine
    owner: object = None
    """The token of the game that the program played last."""
    state: object = None
    """A token for what a session's relayed commands have changed, which only a restart undoes."""
    timer: asyncio.TimerHandle | None = None


class ProgramPool:
    """Lends each program for one search at a time, and replaces any that crashes or hangs."""

    def __init__(self, name: str, start: Callable[[], Awaitable[Engine]], size: float) -> None:
        self._name = name
        self._start = start
        self._size = size
        self._min_idle = 1
        self._programs = 0  # all that are starting, lent, idle or closing
        self._idle: list[PooledProgram] = []
        self._waiting: list[PoolRequest] = []
        self._analyses: list[PoolRequest] = []
        self._closing: set[asyncio.Task[None]] = set()
        self._start_back_off = BackOff()

    @asynccontextmanager
    async def lend(self, request: PoolRequest) -> AsyncIterator[PooledProgram]:
        """Lends a program for the block, by preference the one that has the request's game."""
        program = await self._take(request) or await self._launch()
        is_healthy = True
        if request.priority is Priority.ENDLESS:
            self._analyses.append(request)
            self._check_turn(program, request, unless=Priority.ENDLESS)
        try:
            yield program
            request.back_off.clear()
        except TurnwireError as error:
            if error.code in (Code.ENGINE_CRASH, Code.ENGINE_TIMEOUT):
                is_healthy = False
                self._record_failure(error, request.back_off)
            raise
        finally:
            if program.timer:
                program.timer.cancel()
            if request in self._analyses:
                self._analyses.remove(request)
            (self._put_back if is_healthy else self._discard)(program)

    def retire(self) -> None:
        """Closes the idle programs, and stops keeping a last one. Sessions may still borrow."""
        self._min_idle = 0
        for program in list(self._idle):
            self._close_if_spare(program)

    async def close(self) -> None:
        self.retire()
        await asyncio.gather(*self._closing)

    # The queue.

    async def _take(self, request: PoolRequest) -> PooledProgram | None:
        """Waits for the request's turn. Returns an idle program, or None if one may be started."""
        if request.back_off.seconds:
            await self._wait_out_back_off(request)
        if self._waiting or not self._is_available():
            await self._wait_in_queue(request)
        if not self._idle:
            self._add_to_count(+1)
            return None
        program = next((p for p in self._idle if p.owner is request.owner), self._idle[-1])
        self._idle.remove(program)
        if program.timer:
            program.timer.cancel()
        return program

    async def _wait_out_back_off(self, request: PoolRequest) -> None:
        """Waits outside the queue, or refuses at once if the request cannot wait so long."""
        seconds = request.back_off.seconds
        if request.timeout is not None:
            if seconds > request.timeout:
                raise self._back_off_error(seconds)
            request.timeout -= seconds
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await request.control.until_stopped()
            raise TurnwireError(Code.STOPPED, "the search was stopped")

    def _is_available(self) -> bool:
        may_start = self._programs < self._size and not self._start_back_off.seconds
        return bool(self._idle) or may_start

    async def _wait_in_queue(self, request: PoolRequest) -> None:
        insort(self._waiting, request, key=attrgetter("priority"))
        if request.priority is not Priority.ENDLESS and self._analyses:
            self._analyses.pop(0).control.stop()
        try:
            with request.control.on_stop(request.wakeup.set):
                async with asyncio.timeout(request.timeout):
                    while not (self._waiting[0] is request and self._is_available()):
                        if request.control.stopped:
                            raise TurnwireError(Code.STOPPED, "the search was stopped")
                        request.wakeup.clear()
                        with suppress(TimeoutError):
                            async with asyncio.timeout(self._start_back_off.seconds or None):
                                await request.wakeup.wait()
        except TimeoutError:
            raise self._timeout_error() from None
        finally:
            self._waiting.remove(request)
            self._wake_first()

    def _timeout_error(self) -> TurnwireError:
        if self._programs < self._size and (seconds := self._start_back_off.seconds):
            return self._back_off_error(seconds)
        message = f"every engine process of {self._name} is busy: the limit is {self._size:g}"
        return refusal("processes", message)

    def _back_off_error(self, seconds: float) -> TurnwireError:
        message = f"{self._name} keeps failing, and restarts in {seconds:.1f} s"
        return TurnwireError(Code.ENGINE_CRASH, message)

    def _wake_first(self) -> None:
        if self._waiting:
            self._waiting[0].wakeup.set()

    def _check_turn(
        self, program: PooledProgram, analysis: PoolRequest, unless: Priority | None = None
    ) -> None:
        """Stops the analysis if a request waits, unless the first one has the priority `unless`.

        Otherwise the analysis gets another turn, after which this is checked again.
        """
        if self._waiting and self._waiting[0].priority is not unless:
            analysis.control.stop()
        else:
            loop = asyncio.get_running_loop()
            program.timer = loop.call_later(ANALYSIS_TURN, self._check_turn, program, analysis)

    # Starting and closing programs.

    async def _launch(self) -> PooledProgram:
        try:
            engine = await self._start()
        except BaseException as error:
            if isinstance(error, TurnwireError):
                self._record_failure(error, self._start_back_off)
            self._add_to_count(-1)
            raise
        self._start_back_off.clear()
        return PooledProgram(engine)

    def _record_failure(self, error: TurnwireError, back_off: BackOff) -> None:
        metrics.FAILURES.labels(self._name).inc()
        details = {"bot": self._name, "cause": error.message, "back_off": back_off.fail()}
        log.warning("engine failed", extra=details)

    def _put_back(self, program: PooledProgram) -> None:
        self._idle.append(program)
        program.timer = asyncio.get_running_loop().call_later(
            IDLE_SECONDS, self._close_if_spare, program
        )
        self._wake_first()

    def _close_if_spare(self, program: PooledProgram) -> None:
        if program in self._idle and len(self._idle) > self._min_idle:
            self._idle.remove(program)
            self._discard(program)

    def _discard(self, program: PooledProgram) -> None:
        closing = asyncio.create_task(program.engine.close())
        self._closing.add(closing)
        closing.add_done_callback(self._closing.remove)
        closing.add_done_callback(lambda _: self._add_to_count(-1))

    def _add_to_count(self, change: int) -> None:
        self._programs += change
        metrics.PROCESSES.labels(self._name).inc(change)
        self._wake_first()
