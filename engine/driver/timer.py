"""Runs the mover's clock in a tournament. It is a kernel because it runs twice for every move."""

import asyncio
from math import inf
from time import perf_counter
from typing import Any

import cython

from turnwire.engine.driver.blame import Stalled
from turnwire.engine.support.alarm import Alarm
from turnwire.protocol.errors import Code, TurnwireError

if not cython.compiled:
    from turnwire.engine.contest.contest import Contest
    from turnwire.engine.driver.stalls import Heartbeat, LostTime


class MoveTimer:
    """Times the searches of one game, and cancels the game's task if a flag falls during one."""

    def __init__(self, contest: Contest, task: "asyncio.Task[None]", *, is_timed: bool) -> None:
        """Unless the game `is_timed`, a long stall of our own process does not spoil it."""
        self._contest, self._task, self._is_timed = contest, task, is_timed
        self._heartbeat = Heartbeat.of_this_loop()
        self._lost_time = LostTime(contest.game, when_busy=False)
        self._flag: Any = Alarm(self._check_flag, perf_counter)
        self._flag_has_fallen = False

    def start(self, contest: Contest) -> None:
        self._contest = contest
        self._lost_time.take()
        self._long_stalls = self._heartbeat.long_stalls
        contest.start(started := perf_counter())
        self._allowed = contest.deadline - started
        self._flag.set(contest.deadline)

    def stop(self) -> None:
        self._flag.deadline = inf
        deadline = self._refund_lost_time()
        self._contest.pause(now := perf_counter())
        self._late = now - deadline

    def require_in_time(self) -> None:
        """Raises `Stalled` if we stood still during the last search, or else `engine-timeout`."""
        if self._is_timed and self._heartbeat.long_stalls > self._long_stalls:
            raise Stalled
        if self._late > 0:
            cause = f"it took {self._allowed + self._late:.3f} s of {self._allowed:.3f} s"
            raise TurnwireError(Code.ENGINE_TIMEOUT, cause)

    def explain_cancellation(self) -> None:
        """Raises `engine-timeout` if a flag fall, and nothing else, has cancelled the task."""
        has_fallen, self._flag_has_fallen = self._flag_has_fallen, False
        if has_fallen and not self._task.uncancel():
            raise TurnwireError(Code.ENGINE_TIMEOUT, "it did not answer in time") from None

    def close(self) -> None:
        self._flag.close()
        self._flag = None  # It refers to this timer, and would keep the game from being freed.

    def _check_flag(self) -> None:
        """Ends a search that has passed its deadline, unless we owe the mover more time."""
        deadline = self._refund_lost_time()
        if perf_counter() <= deadline:
            self._flag.set(deadline)
        else:
            self._flag_has_fallen = True
            self._task.cancel()

    def _refund_lost_time(self) -> float:
        """Gives the mover the time that our own process has lost, and returns the new deadline."""
        if lost := self._lost_time.take():
            self._contest.refund_time(lost, perf_counter())
        return self._contest.deadline
