"""A tournament's board, on which the driver plays both sides of one game."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from math import inf
from time import perf_counter
from typing import TypeVar

from turnwire.clients.tournament.running.flag import Flag
from turnwire.engine.contest.contest import Contest
from turnwire.engine.contest.terms import Phase
from turnwire.engine.driver.blame import Stalled
from turnwire.engine.driver.driver import Change
from turnwire.engine.driver.stalls import LostTime
from turnwire.engine.records.record import VOID, Evaluation, RecordedPly
from turnwire.engine.rules.asking import ask, consult
from turnwire.engine.rules.faults import RulesError, blaming_the_rules
from turnwire.engine.rules.game import Game
from turnwire.engine.search.control import Control
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import Info, Limit

T = TypeVar("T")

_PLAYING, _JUDGING, _MARKING, _ = Phase
_PLIES_AT_A_STRETCH = 32
"""Engines that answer without waiting must not hold up the other boards' clocks."""


class LocalBoard:
    """A clock runs only while its engine is being asked, so our own work is charged to no one.

    It is made, used and closed by one task.
    """

    def __init__(
        self,
        contest: Contest,
        limits: Mapping[str, Limit],
        on_move: Callable[[int, RecordedPly], None] | None = None,
    ) -> None:
        """`limits` are by colour, and lack the clocks. `on_move` is told each ply's number."""
        self.contest, self.limits, self.control = contest, limits, Control()
        self._on_move = on_move
        self._is_timed = any(limit.time for limit in limits.values()) or bool(contest.clocks.now)
        self._lost = LostTime(contest.game, when_busy=False)
        self._flag = Flag(self._excuse)

    def close(self) -> None:
        self._flag.stop()

    async def starting_game(self) -> Game:
        return self.contest.game

    async def next_turn(self) -> str | None:
        contest = self.contest
        if not len(contest.plies) % _PLIES_AT_A_STRETCH:
            await asyncio.sleep(0)
        if contest.phase is _PLAYING:
            return contest.turn
        if contest.phase is _JUDGING:
            with blaming_the_rules():
                await consult(contest.game, self._judge)
        if contest.phase is _MARKING:
            return next(colour for colour in self.limits if colour not in contest.agreed)
        return None

    def limit(self, colour: str) -> Limit:
        limit, clocks = self.limits[colour], self.contest.clocks.now
        if colour in clocks:
            return Limit(limit.time, limit.nodes, limit.depth, clocks.copy())
        return limit

    async def timed(self, search: Awaitable[T]) -> T:
        contest, heartbeat = self.contest, self._lost.heartbeat
        self._lost.take()
        long_stalls = heartbeat.long_stalls
        contest.start(started := perf_counter())
        allowed = contest.deadline - started
        self._flag.falls_at(contest.deadline)
        try:
            answer = await search
        except asyncio.CancelledError:
            if not self._flag.claim_cancellation():
                raise
            raise TurnwireError(Code.ENGINE_TIMEOUT, "it did not answer in time") from None
        finally:
            self._flag.falls_at(inf)
            deadline = self._excuse()
            contest.pause(now := perf_counter())
        if heartbeat.long_stalls > long_stalls and self._is_timed:
            raise Stalled
        if now > deadline:
            cause = f"it took {allowed + now - deadline:.3f} s of {allowed:.3f} s"
            raise TurnwireError(Code.ENGINE_TIMEOUT, cause)
        return answer

    async def play(self, colour: str, move: str, info: Info) -> None:
        contest, evaluation = self.contest, Evaluation.of(info)
        game = contest.game
        try:
            if game.quick is True:
                entry = contest.play(colour, move, 0.0, evaluation)
            else:
                entry = await ask(game, contest.play, colour, move, 0.0, evaluation)
        except (Exception, SystemExit) as error:
            raise RulesError.of(error) from error
        if self._on_move:
            self._on_move(len(contest.plies), entry)

    async def act(self, change: Change) -> None:
        contest = self.contest
        with blaming_the_rules():
            await consult(contest.game, lambda: change(contest, perf_counter()))

    async def void(self) -> None:
        self.contest.end(VOID)

    def require_players(self) -> None:
        """A tournament waits for nobody who has left."""

    def _judge(self) -> None:
        self.contest.rule(self.contest.judge(), perf_counter())

    def _excuse(self) -> float:
        """Give the mover the time that we have lost, and return its deadline."""
        if lost := self._lost.take():
            self.contest.excuse(lost, perf_counter())
        return self.contest.deadline
