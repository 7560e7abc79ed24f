"""Runs searches on thread pools, so that they never block the event loop."""

import asyncio
import os
from collections.abc import Callable
from math import inf
from typing import Any, Generic, TypeVar

from turnwire.engine.rules.asking import RULES_SECONDS
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.replay import copied
from turnwire.engine.search.control import Control
from turnwire.engine.search.searcher_cache import SearcherCache
from turnwire.engine.support.signal import Signal
from turnwire.engine.support.threads.thread_pool import Task, ThreadPool
from turnwire.protocol.errors import Code, TurnwireError

T = TypeVar("T")

_ANALYSIS_TURN = 1.0
"""The seconds for which endless analysis keeps its thread while other long work waits."""
_FIRST_TURN = 0.25
"""The seconds that a search by nodes or depth runs before a newcomer may take its thread."""
_EXPRESS_SECONDS = 0.005
"""The seconds left to a search on the express thread once another search needs that thread."""
_GRACE = 0.25
"""The seconds that a search may overrun its signal before its thread pool replaces its thread."""
_WATCH_SECONDS = 0.1
_TIMED_NICENESS, _UNTIMED_NICENESS = 5, 15
"""With ten steps between them, a timed move gets nine times the CPU of any other search."""


class _Run(Generic[T]):
    """One run of a search, from joining the queue until it ends or gives way."""

    def __init__(
        self, work: Callable[[], T], signal: Signal, served: float = 0.0, *, endless: bool = False
    ) -> None:
        self.signal = signal
        self.served = served
        """The seconds that earlier runs of the same search have had."""
        self.endless = endless
        self.task = Task(lambda: self._begin(work), served)
        self.displaced = False
        """Whether the run was told to end early, to free its thread."""
        self.displacing: _Run[Any] | None = None
        self.overdue = 0.0
        self._began = self._allowed = inf

    @property
    def seconds(self) -> float:
        """The time for which the run has had a thread."""
        return max(self.signal.elapsed() - self._began, 0.0)

    def give_way(self, seconds: float = 0.0) -> None:
        """Ends the run within `seconds` of now, or of its start if it is still queued."""
        self.displaced, self._allowed = True, min(seconds, self._allowed)
        if self._began < inf:
            self.signal.shorten(seconds)

    def _begin(self, work: Callable[[], T]) -> T:
        self._began = self.signal.elapsed()
        if self.displaced:
            self.signal.shorten(self._allowed)
        return work()


class SearchPool:
    """Schedules searches on more threads than cores, so that the system shares the cores out.

    Timed moves have their own threads, and so queue only behind each other. A timed move that has
    queued for half of its time gets the express thread, until the next such move needs it.

    Untimed searches take turns, and the one that has run least goes first. Endless analysis gives
    way to anything that waits. A search by nodes or depth gives way to one that has run for under
    half as long, and restarts later. Its turns double, so little work is lost, and only running
    searches need tables.
    """

    def __init__(self, threads: int) -> None:
        self._timed = ThreadPool("timed", threads)
        self._untimed = ThreadPool("untimed", threads)
        self._express = ThreadPool("express", 1)
        self._untimed_runs: list[_Run[Any]] = []
        self._express_run: _Run[Any] | None = None  # the last run sent to the express thread
        self.searchers = SearcherCache(threads + 1)

    def reserve(self, threads: int, players: int = 0) -> None:
        """Grows the pool to run `threads` searches at once and keep `players` players' tables."""
        for pool in (self._timed, self._untimed):
            pool.width = max(pool.width, threads)
        self.searchers.capacity = max(self.searchers.capacity, threads + 1, players)

    def share(self) -> None:
        """Lowers the threads' priority, so that a server's loop goes first, then timed moves."""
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
        """Runs `work` once. A stop or a cancellation sets `signal`, which `work` must poll.

        `background` work, such as a count or a proof, is scheduled as untimed even with a deadline.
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
        """Runs untimed work on a copy of a game, and restarts it whenever it has to give way.

        `whole` limits the total time, and afterwards tells whether the work was cut short.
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

    async def _run(self, run: _Run[T], pool: ThreadPool, control: Control) -> T:
        task, signal, loop = run.task, run.signal, asyncio.get_running_loop()
        timer: asyncio.TimerHandle
        max_wait = signal.soft / 2 if pool is self._timed else signal.hard

        def expedite() -> None:
            nonlocal pool
            if pool is not self._express and pool.withdraw(task):
                pool, task.rank = self._express, 0.0
                if pool.submit(task) and self._express_run:
                    self._express_run.give_way(_EXPRESS_SECONDS)
                self._express_run = run

        def stop() -> None:
            signal.stop()
            expedite()

        def watch(again: Callable[..., None]) -> None:
            """Takes itself as `again`, since to name itself would leave a cycle behind."""
            nonlocal timer
            timer = loop.call_later(_WATCH_SECONDS, again, again)
            if not pool.is_queued(task):
                self._watch_running(run, pool)
            elif pool is self._untimed:
                self._make_room(run)

        waits = pool.submit(task)
        timer = loop.call_later(_WATCH_SECONDS, watch, watch)
        deadline = loop.call_later(max_wait, expedite) if waits and max_wait < inf else None
        if is_untimed := pool is self._untimed:
            self._untimed_runs.append(run)
            if waits:
                self._make_room(run)
        try:
            with control.on_stop(stop):
                return await task.result
        except asyncio.CancelledError:
            signal.stop()
            if not pool.withdraw(task):
                loop.call_later(_GRACE, _abandon, task, pool)
            raise
        finally:
            timer.cancel()
            if deadline:
                deadline.cancel()
            if is_untimed:
                self._untimed_runs.remove(run)

    def _make_room(self, waiter: _Run[Any]) -> None:
        """Frees a thread from analysis, or else from the bounded search with the least to lose."""
        pool = self._untimed
        if not pool.waiting or (waiter.displacing and pool.is_running(waiter.displacing.task)):
            return
        running = [run for run in self._untimed_runs if pool.is_running(run.task)]
        if analyses := [run for run in running if run.endless]:
            for analysis in analyses:
                analysis.give_way(_ANALYSIS_TURN if waiter.endless or waiter.served else 0.0)
            return
        enough = 2 * waiter.served + _FIRST_TURN
        ahead = [run for run in running if run.served + run.seconds > enough and not run.displaced]
        if ahead:
            waiter.displacing = min(ahead, key=lambda run: run.seconds)
            waiter.displacing.give_way()

    def _watch_running(self, run: _Run[Any], pool: ThreadPool) -> None:
        """Gives up on an overdue search. One that is stuck in a plug-in cannot see its signal."""
        run.overdue += _WATCH_SECONDS * run.signal.expired()
        if run.overdue > _GRACE:
            pool.write_off(run.task)
        if run.overdue > RULES_SECONDS and not run.task.result.done():
            run.task.interrupt()
            message = f"the search did not stop within {RULES_SECONDS:g} seconds"
            run.task.result.set_exception(TurnwireError(Code.LIMIT, message))


def _abandon(task: Task[Any], pool: ThreadPool) -> None:
    pool.write_off(task)
    task.interrupt()


POOL = SearchPool(max(8, 2 * (os.cpu_count() or 1)))
