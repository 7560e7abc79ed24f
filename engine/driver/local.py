"""The driver of a tournament's game, which plays both sides and runs the clocks itself."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from math import inf
from time import perf_counter
from typing import TypeVar

from turnwire.engine.contest.contest import Contest
from turnwire.engine.contest.terms import Phase
from turnwire.engine.driver.blame import Stalled
from turnwire.engine.driver.driver import Change, Driver, Starter
from turnwire.engine.driver.stalls import LostTime
from turnwire.engine.records.record import VOID, Evaluation
from turnwire.engine.rules.asking import ask, ask_judged
from turnwire.engine.rules.faults import RulesError, blaming_the_rules
from turnwire.engine.support.alarm import Alarm
from turnwire.engine.support.tuples import new_tuple
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import Info, Limit

T = TypeVar("T")

_PLAYING, _JUDGING, _MARKING, _ = Phase
_USUAL = Limit()[4:]
"""The defaults of the fields that come after the clocks."""
_SECONDS_BETWEEN_YIELDS = 0.002
"""Engines that answer without the event loop must not keep it from its other work for longer."""


class LocalDriver(Driver):
    """Runs a clock only while its engine is being asked, so that nobody pays for our own work."""

    def __init__(
        self,
        contest: Contest,
        limits: Mapping[str, Limit],
        timeout: float,
        on_move: Callable[[Contest], None] | None = None,
    ) -> None:
        """`limits` are by colour, without the clocks. `on_move` is called after each move."""
        super().__init__(timeout)
        self.contest, self._limits, self._on_move = contest, limits, on_move
        self._is_timed = any(limit.time for limit in limits.values()) or bool(contest.clocks.now)
        self._lost_time = LostTime(contest.game, when_busy=False)
        self._flag_has_fallen = False
        self._next_yield = -inf

    async def run(self, starters: Mapping[str, Starter]) -> None:
        """Plays the game in a task of its own, which a flag fall cancels.

        The task also spares every coroutine above this one from being resumed for each move.
        """
        self._task = asyncio.create_task(super().run(starters))
        self._flag = Alarm(self._check_flag, perf_counter)
        try:
            await self._task
        finally:
            self._flag.close()
            del self._flag  # It refers to this driver, which can now be freed at once.

    async def _next_turn(self) -> str | None:
        contest = self.contest
        if perf_counter() >= self._next_yield:
            await asyncio.sleep(0)
            self._next_yield = perf_counter() + _SECONDS_BETWEEN_YIELDS
        if contest.phase is _PLAYING:
            return contest.turn
        if contest.phase is _JUDGING:
            await self._change(lambda contest, _: contest.rule(contest.judge(), perf_counter()))
        if contest.phase is _MARKING:
            return next(colour for colour in self._limits if colour not in contest.agreed)
        return None

    def _limit(self, colour: str) -> Limit:
        limit, clocks = self._limits[colour], self.contest.clocks.now
        if colour in clocks:
            return new_tuple(Limit, (limit.time, limit.nodes, limit.depth, clocks.copy(), *_USUAL))
        return limit

    async def _timed(self, search: Awaitable[T]) -> T:
        """Raises `engine-timeout` if the mover's flag falls, or `Stalled` if we stood still."""
        contest, heartbeat = self.contest, self._heartbeat
        self._lost_time.take()
        long_stalls = heartbeat.long_stalls
        contest.start(started := perf_counter())
        allowed = contest.deadline - started
        self._flag.set(contest.deadline)
        try:
            answer = await search
        except asyncio.CancelledError:
            has_fallen, self._flag_has_fallen = self._flag_has_fallen, False
            if not has_fallen or self._task.uncancel():  # Someone else has cancelled the game.
                raise
            raise TurnwireError(Code.ENGINE_TIMEOUT, "it did not answer in time") from None
        finally:
            self._flag.deadline = inf
            deadline = self._refund_lost_time()
            contest.pause(now := perf_counter())
        if heartbeat.long_stalls > long_stalls and self._is_timed:
            raise Stalled
        if now > deadline:
            cause = f"it took {allowed + now - deadline:.3f} s of {allowed:.3f} s"
            raise TurnwireError(Code.ENGINE_TIMEOUT, cause)
        return answer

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
            self.contest.refund_time(lost, perf_counter())
        return self.contest.deadline

    async def _make_move(self, colour: str, move: str, info: Info) -> None:
        contest, evaluation = self.contest, Evaluation.of(info)
        try:
            if contest.game.quick:  # `ask` does the same, but its call slows a fast match.
                ply = contest.play(colour, move, 0.0, evaluation)
            else:
                ply = await ask(contest.game, contest.play, colour, move, 0.0, evaluation)
        except (Exception, SystemExit) as error:
            raise RulesError.of(error) from error
        if ply and self._on_move:
            self._on_move(contest)

    async def _change(self, change: Change) -> None:
        contest = self.contest
        with blaming_the_rules():
            await ask_judged(contest.game, lambda: change(contest, perf_counter()))

    async def _void(self) -> None:
        self.contest.end(VOID)
