"""A bot's engine programs: few of them, shared by many sessions, and replaced when they fail."""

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
"""After a second failure in a row, there is a wait that doubles with each."""
SPARE_SECONDS = 30.0
"""How long a program may stand idle, unless it is the last."""
ANALYSIS_TURN = 1.0
"""How long endless analysis keeps its program while other analysis waits."""

log = logging.getLogger(__name__)


class Rank(IntEnum):
    """The order of the queue."""

    TIMED = 0
    BOUNDED = 1
    ENDLESS = 2


class BackOff:
    """The failures in a row of one session's searches, or of a pool's starts."""

    def __init__(self) -> None:
        self._failures = 0
        self._until = 0.0

    @property
    def seconds(self) -> float:
        return max(self._until - time.monotonic(), 0.0)

    def fail(self) -> float:
        doublings = min(self._failures - 1, 16)
        seconds = min(FIRST_BACK_OFF * 2**doublings, LONGEST_BACK_OFF) if self._failures else 0
        self._failures += 1
        self._until = time.monotonic() + seconds
        return seconds

    def clear(self) -> None:
        self._failures, self._until = 0, 0.0


@dataclass(eq=False)
class Claim:
    owner: object
    """Stands for a session's game."""
    rank: Rank
    patience: float | None
    control: Control = field(default_factory=Control)
    """Stopping it ends the wait. The pool stops an endless claim to have its program back."""
    back_off: BackOff = field(default_factory=BackOff)
    """The session's own, so that a game which crashes the program holds up no other."""
    called: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass(eq=False)
class PooledProcess:
    engine: Engine
    owner: object = None
    """Whose game it last played."""
    mark: object = None
    """Stands for what a session's own commands have left in it, which only a restart undoes."""
    timer: asyncio.TimerHandle | None = None


class ProcessPool:
    """Lends a program for one search at a time."""

    def __init__(self, name: str, start: Callable[[], Awaitable[Engine]], size: float) -> None:
        self._name = name
        self._start = start
        self._size = size
        self._keep = 1
        self._places = 0  # programs that are starting, lent, idle or closing
        self._idle: list[PooledProcess] = []
        self._waiting: list[Claim] = []
        self._analyses: list[Claim] = []
        self._closing: set[asyncio.Task[None]] = set()
        self._starts = BackOff()

    @asynccontextmanager
    async def lend(self, claim: Claim) -> AsyncIterator[PooledProcess]:
        """A program, by preference the one that the owner had last."""
        worker, sound = await self._take(claim) or await self._launch(), True
        if claim.rank is Rank.ENDLESS:
            self._analyses.append(claim)
            self._review(worker, claim, unless=Rank.ENDLESS)
        try:
            yield worker
            claim.back_off.clear()
        except TurnwireError as error:
            if error.code in (Code.ENGINE_CRASH, Code.ENGINE_TIMEOUT):
                sound = False
                self._failed(error, claim.back_off)
            raise
        finally:
            if worker.timer:
                worker.timer.cancel()
            if claim in self._analyses:
                self._analyses.remove(claim)
            (self._shelve if sound else self._discard)(worker)

    def retire(self) -> None:
        """Keep no program ready: from now on it serves only the sessions that it has."""
        self._keep = 0
        for worker in list(self._idle):
            self._retire(worker)

    async def close(self) -> None:
        self.retire()
        await asyncio.gather(*self._closing)

    # The queue.

    async def _take(self, claim: Claim) -> PooledProcess | None:
        """An idle program, or None for a place to start one in."""
        if claim.back_off.seconds:
            await self._sit_out(claim)
        if self._waiting or not self._available():
            await self._queue(claim)
        if not self._idle:
            self._count(+1)
            return None
        worker = next((w for w in self._idle if w.owner is claim.owner), self._idle[-1])
        self._idle.remove(worker)
        if worker.timer:
            worker.timer.cancel()
        return worker

    async def _sit_out(self, claim: Claim) -> None:
        """Wait outside the queue, or refuse at once if the claim cannot wait so long."""
        seconds = claim.back_off.seconds
        if claim.patience is not None:
            if seconds > claim.patience:
                raise self._failing(seconds)
            claim.patience -= seconds
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await claim.control.until_stopped()
            raise TurnwireError(Code.STOPPED, "the search was stopped")

    def _available(self) -> bool:
        return bool(self._idle) or (self._places < self._size and not self._starts.seconds)

    async def _queue(self, claim: Claim) -> None:
        insort(self._waiting, claim, key=attrgetter("rank"))
        if claim.rank is not Rank.ENDLESS and self._analyses:
            self._analyses.pop(0).control.stop()
        try:
            with claim.control.on_stop(claim.called.set):
                async with asyncio.timeout(claim.patience):
                    while not (self._waiting[0] is claim and self._available()):
                        if claim.control.stopped:
                            raise TurnwireError(Code.STOPPED, "the search was stopped")
                        claim.called.clear()
                        with suppress(TimeoutError):
                            async with asyncio.timeout(self._starts.seconds or None):
                                await claim.called.wait()
        except TimeoutError:
            raise self._shortage() from None
        finally:
            self._waiting.remove(claim)
            self._call_next()

    def _shortage(self) -> TurnwireError:
        if self._places < self._size and (seconds := self._starts.seconds):
            return self._failing(seconds)
        message = f"every engine process of {self._name} is busy: the limit is {self._size:g}"
        return refusal("processes", message)

    def _failing(self, seconds: float) -> TurnwireError:
        message = f"{self._name} keeps failing, and restarts in {seconds:.1f} s"
        return TurnwireError(Code.ENGINE_CRASH, message)

    def _call_next(self) -> None:
        if self._waiting:
            self._waiting[0].called.set()

    def _review(self, worker: PooledProcess, analysis: Claim, unless: Rank | None = None) -> None:
        """End an analysis's turn if somebody waits, or else give it another."""
        if self._waiting and self._waiting[0].rank is not unless:
            analysis.control.stop()
        else:
            loop = asyncio.get_running_loop()
            worker.timer = loop.call_later(ANALYSIS_TURN, self._review, worker, analysis)

    # The programs' lives.

    async def _launch(self) -> PooledProcess:
        try:
            engine = await self._start()
        except BaseException as error:
            if isinstance(error, TurnwireError):
                self._failed(error, self._starts)
            self._count(-1)
            raise
        self._starts.clear()
        return PooledProcess(engine)

    def _failed(self, error: TurnwireError, back_off: BackOff) -> None:
        metrics.FAILURES.labels(self._name).inc()
        details = {"bot": self._name, "cause": error.message, "back_off": back_off.fail()}
        log.warning("engine failed", extra=details)

    def _shelve(self, worker: PooledProcess) -> None:
        self._idle.append(worker)
        worker.timer = asyncio.get_running_loop().call_later(SPARE_SECONDS, self._retire, worker)
        self._call_next()

    def _retire(self, worker: PooledProcess) -> None:
        if worker in self._idle and len(self._idle) > self._keep:
            self._idle.remove(worker)
            self._discard(worker)

    def _discard(self, worker: PooledProcess) -> None:
        closing = asyncio.create_task(worker.engine.close())
        self._closing.add(closing)
        closing.add_done_callback(self._closing.remove)
        closing.add_done_callback(lambda _: self._count(-1))

    def _count(self, change: int) -> None:
        self._places += change
        metrics.PROCESSES.labels(self._name).inc(change)
        self._call_next()
