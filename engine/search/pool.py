"""The threads that searches run on, so that the event loop never thinks."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from math import inf
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from turnwire.engine.rules.asking import RULES_SECONDS
from turnwire.engine.rules.replay import copied
from turnwire.engine.search.tables import Tables
from turnwire.engine.support.signal import Signal
from turnwire.engine.support.threads.thread_pool import Task, ThreadPool
from turnwire.protocol.errors import Code, TurnwireError

if TYPE_CHECKING:
    from turnwire.engine.rules.game import Game
    from turnwire.engine.search.control import Control

T = TypeVar("T")

_ANALYSIS_TURN = 1.0
"""How long endless analysis keeps its thread while other long work waits."""
_FIRST_TURN = 0.25
"""How long counted work runs before a newcomer may take its thread."""
_EXPRESS_SECONDS = 0.005
"""What is left to a search on the reserved thread, once another needs it."""
_GRACE = 0.25
"""How long a search may go on past its signal, before it no longer counts against its lane."""
_WATCH_SECONDS = 0.1
_TIMED_NICENESS, _UNTIMED_NICENESS = 5, 15
"""Ten steps apart, a timed move gets nine times the share of any other search."""


class _Run(Generic[T]):
    """One go at a search, from the queue to its end."""

    def __init__(
        self, work: Callable[[], T], signal: Signal, served: float = 0.0, *, endless: bool = False
    ) -> None:
        self.signal = signal
        self.served = served
        """The seconds that earlier goes at the same search have had."""
        self.endless = endless
        self.task = Task(lambda: self._begin(work), served)
        self.displaced = False
        """Whether it was ended to make room, before its own time."""
        self.displacing: _Run[Any] | None = None
        self.overdue = 0.0
        self._began = self._allowed = inf

    @property
    def seconds(self) -> float:
        """How long it has had a thread."""
        return max(self.signal.elapsed() - self._began, 0.0)

    def give_way(self, seconds: float = 0.0) -> None:
        """End within this long of now or, if it has yet to start, of then."""
        self.displaced, self._allowed = True, min(seconds, self._allowed)
        if self._began < inf:
            self.signal.shorten(seconds)

    def _begin(self, work: Callable[[], T]) -> T:
        self._began = self.signal.elapsed()
        if self.displaced:
            self.signal.shorten(self._allowed)
        return work()


class Pool:
    """Has more threads than cores, so that the system shares the cores among the searches.

    Timed moves have threads of their own, and so never queue behind anything else. One that has
    queued behind other timed moves for half of its time has a reserved thread until the next
    such move needs it.

    The other searches take turns, and the least served goes first. Endless analysis gives way to
    whatever waits. Counted work gives way to what has had under half as long, and starts again
    later: the turns double, so little is lost, and only the threads need tables.
    """

    def __init__(self, threads: int) -> None:
        self._timed = ThreadPool("timed", threads)
        self._untimed = ThreadPool("untimed", threads)
        self._express = ThreadPool("express", 1)
        self._sharers: list[_Run[Any]] = []
        self._hasty: _Run[Any] | None = None  # the last search sent to the reserved thread
        self.tables = Tables(threads + 1)

    def reserve(self, threads: int, players: int = 0) -> None:
        """Grow, so that this many searches run at once and this many players keep their tables."""
        for lane in (self._timed, self._untimed):
            lane.width = max(lane.width, threads)
        self.tables.capacity = max(self.tables.capacity, threads + 1, players)

    def share(self) -> None:
        """For a server: the cores go first to the event loop, then to timed moves."""
        self._timed.niceness, self._untimed.niceness = _TIMED_NICENESS, _UNTIMED_NICENESS

    async def search(
        self,
        work: Callable[[], T],
        signal: Signal,
        control: Control,
        *,
        endless: bool = False,
        background: bool = False,
    ) -> T:
        """Run work that polls `signal`, once. A stop or a cancellation ends it.

        `background` work, such as a count or a proof, is no timed move even if it has a deadline.
        """
        timed = signal.soft < inf and not (endless or background)
        run = _Run(work, signal, endless=endless)
        return await self._run(run, self._timed if timed else self._untimed, control)

    async def in_turns(
        self,
        work: Callable[[Game, Signal], T],
        game: Game,
        whole: Signal,
        control: Control,
        *,
        endless: bool = False,
    ) -> T:
        """Run work that is no timed move on a copy of a game, and again if it has to give way.

        It has the time of `whole`, which afterwards tells whether it was cut short.
        """

        async def next_run(served: float) -> _Run[T]:
            own = await copied(game)
            signal = Signal(hard=whole.hard - whole.elapsed())
            return _Run(lambda: work(own, signal), signal, served, endless=endless)

        run = await next_run(0.0)
        with control.on_stop(whole.stop):
            found = await self._run(run, self._untimed, control)
            while run.displaced and run.signal.expired() and not whole.expired():
                run = await next_run(run.served + run.seconds)
                latest = await self._run(run, self._untimed, control)
                if endless or not run.signal.expired() or run.seconds > run.served / 2:
                    found = latest
        return found

    async def _run(self, run: _Run[T], lane: ThreadPool, control: Control) -> T:
        task, signal, loop = run.task, run.signal, asyncio.get_running_loop()
        timer: asyncio.TimerHandle
        patience = signal.soft / 2 if lane is self._timed else signal.hard

        def hurry() -> None:
            nonlocal lane
            if lane is not self._express and lane.withdraw(task):
                lane, task.rank = self._express, 0.0
                if lane.submit(task) and self._hasty:
                    self._hasty.give_way(_EXPRESS_SECONDS)
                self._hasty = run

        def stop() -> None:
            signal.stop()
            hurry()

        def watch() -> None:
            nonlocal timer
            timer = loop.call_later(_WATCH_SECONDS, watch)
            if not lane.is_queued(task):
                self._watch_running(run, lane)
            elif lane is self._untimed:
                self._make_room(run)

        waits = lane.submit(task)
        timer = loop.call_later(_WATCH_SECONDS, watch)
        impatience = loop.call_later(patience, hurry) if waits and patience < inf else None
        if shares := lane is self._untimed:
            self._sharers.append(run)
            if waits:
                self._make_room(run)
        try:
            with control.on_stop(stop):
                return await task.result
        except asyncio.CancelledError:
            signal.stop()
            if not lane.withdraw(task):
                loop.call_later(_GRACE, _abandon, task, lane)
            raise
        finally:
            timer.cancel()
            if impatience:
                impatience.cancel()
            if shares:
                self._sharers.remove(run)

    def _make_room(self, waiter: _Run[Any]) -> None:
        """Take a thread from analysis, or else from the counted work that has the least to lose."""
        lane = self._untimed
        if not lane.waiting or (waiter.displacing and lane.is_running(waiter.displacing.task)):
            return
        running = [run for run in self._sharers if lane.is_running(run.task)]
        if analyses := [run for run in running if run.endless]:
            for analysis in analyses:
                analysis.give_way(_ANALYSIS_TURN if waiter.endless or waiter.served else 0.0)
            return
        enough = 2 * waiter.served + _FIRST_TURN
        ahead = [run for run in running if run.served + run.seconds > enough and not run.displaced]
        if ahead:
            waiter.displacing = min(ahead, key=lambda run: run.seconds)
            waiter.displacing.give_way()

    def _watch_running(self, run: _Run[Any], lane: ThreadPool) -> None:
        """A search that is held up in a plug-in's rules cannot see its signal."""
        run.overdue += _WATCH_SECONDS * run.signal.expired()
        if run.overdue > _GRACE:
            lane.write_off(run.task)
        if run.overdue > RULES_SECONDS and not run.task.result.done():
            run.task.interrupt()
            message = f"the search did not stop within {RULES_SECONDS:g} seconds"
            run.task.result.set_exception(TurnwireError(Code.LIMIT, message))


def _abandon(task: Task[Any], lane: ThreadPool) -> None:
    lane.write_off(task)
    task.interrupt()


POOL = Pool(max(8, 2 * (os.cpu_count() or 1)))
