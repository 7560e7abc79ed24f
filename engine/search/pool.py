"""The threads that all thinking runs on, so that the event loop never does."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import Future
from math import inf
from typing import TYPE_CHECKING, Generic, TypeVar

from turnwire.engine.search.lane import Lane
from turnwire.engine.search.tables import Tables

if TYPE_CHECKING:
    from turnwire.engine.games.game import Game
    from turnwire.engine.interface import Control
    from turnwire.engine.search.signal import Signal

T = TypeVar("T")

_ANALYSIS_TURN = 1.0
"""How long endless analysis keeps its thread while other analysis waits."""
_EXPRESS_SECONDS = 0.005
"""What a search gets that could wait no longer for a thread."""


class _Task(Generic[T]):
    def __init__(self, work: Callable[[], T]) -> None:
        self._work = work
        self._future: Future[T] = Future()

    def __call__(self) -> None:
        if self._future.set_running_or_notify_cancel():
            try:
                self._future.set_result(self._work())
            except BaseException as error:
                self._future.set_exception(error)

    async def result(self) -> T:
        return await asyncio.wrap_future(self._future)


class Pool:
    """Has more threads than cores, so that the system shares the cores among the searches.

    When all are busy, endless analysis gives way, and a timed move that has queued for half of
    its time is answered in haste on a reserved thread.
    """

    def __init__(self, threads: int) -> None:
        self._searches = Lane("search", threads)
        self._express = Lane("express", 1)
        self._errands = Lane("errand", threads)
        self._analyses: list[Signal] = []
        self.tables = Tables(threads + 1)

    def reserve(self, threads: int, players: int = 0) -> None:
        """Grow, so that this many searches run at once and this many players keep their tables."""
        self._searches.width = self._errands.width = max(self._searches.width, threads)
        self.tables.capacity = max(self.tables.capacity, threads + 1, players)

    async def call(self, work: Callable[[], T]) -> T:
        """Run work that cannot be stopped, apart from the searches."""
        task = _Task(work)
        self._errands.submit(task)
        return await task.result()

    async def search(
        self, work: Callable[[], T], signal: Signal, control: Control, *, endless: bool = False
    ) -> T:
        """Run work that polls `signal`. A stop or a cancellation ends it."""

        def hurry() -> None:
            if self._searches.withdraw(task):
                self._express.submit(in_haste)

        def in_haste() -> None:
            signal.shorten(_EXPRESS_SECONDS)
            task()

        def stop() -> None:
            signal.stop()
            hurry()

        task = _Task(self._yielding(work, signal) if endless else work)
        timed, timer = not endless and signal.soft < inf, None
        if self._searches.submit(task, first=timed):
            for analysis in list(self._analyses):
                analysis.shorten(_ANALYSIS_TURN if endless else 0.0)
            if timed:
                timer = asyncio.get_running_loop().call_later(signal.soft / 2, hurry)
        try:
            with control.on_stop(stop):
                return await task.result()
        except asyncio.CancelledError:
            signal.stop()
            self._searches.withdraw(task)
            raise
        finally:
            if timer:
                timer.cancel()

    def _yielding(self, work: Callable[[], T], signal: Signal) -> Callable[[], T]:
        def analyse() -> T:
            self._analyses.append(signal)
            if self._searches.waiting:
                signal.shorten(_ANALYSIS_TURN)
            try:
                return work()
            finally:
                self._analyses.remove(signal)

        return analyse


POOL = Pool(max(8, 2 * (os.cpu_count() or 1)))


async def consult(game: Game, question: Callable[[], T]) -> T:
    """Ask a game for its score, outcome or view: off the loop, if it may think about them."""
    return await POOL.call(question) if game.judged else question()
