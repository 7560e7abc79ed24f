"""The driver of a tournament's game, which plays both sides and runs the clocks itself."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from math import inf
from time import perf_counter
from typing import TypeVar

from turnwire.engine.contest.contest import Contest
from turnwire.engine.contest.terms import Phase
from turnwire.engine.driver.driver import Change, Driver, Starter
from turnwire.engine.driver.timer import MoveTimer
from turnwire.engine.records.record import VOID, Evaluation
from turnwire.engine.rules.asking import ask, ask_judged
from turnwire.engine.rules.faults import RulesError, blaming_the_rules
from turnwire.engine.support.tuples import new_tuple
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
        self._next_yield = -inf

    async def run(self, starters: Mapping[str, Starter]) -> None:
        """Plays the game in a task of its own, which a flag fall cancels.

        The task also spares every coroutine above this one from being resumed for each move.
        """
        task = asyncio.create_task(super().run(starters))
        self._timer = MoveTimer(self.contest, task, is_timed=self._is_timed)
        try:
            await task
        finally:
            self._timer.close()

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
        timer = self._timer
        timer.start(self.contest)
        try:
            answer = await search
        except asyncio.CancelledError:
            timer.explain_cancellation()
            raise
        finally:
            timer.stop()
        timer.require_in_time()
        return answer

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
