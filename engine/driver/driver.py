"""The driver: it starts engines, asks them for moves, and tells them the result."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Protocol, TypeVar

from turnwire.engine.contest.contest import TIME, Contest
from turnwire.engine.contest.terms import Phase
from turnwire.engine.driver.blame import Failure, GameInterrupted, Stalled, blame
from turnwire.engine.driver.stalls import Heartbeat
from turnwire.engine.players.answers import within
from turnwire.engine.players.interface import Engine
from turnwire.engine.rules.game import Game
from turnwire.engine.search.control import Control
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.values import RESIGN, Info, Limit

T = TypeVar("T")

Change = Callable[[Contest, float], object]
"""An input to a contest, at the moment that it came."""
Starter = Callable[[], Awaitable[Engine]]
"""Gives a player's engine, running and with its options set.

It is called again if that engine fails before play. The driver closes no engine.
"""

_MARKING = Phase.MARKING


class DrivenGame(Protocol):
    """Where a driver's game is played: on a tournament's board, or at a seat in an arena."""

    @property
    def contest(self) -> Contest: ...

    control: Control
    """It is stopped if the game ends while an engine thinks."""

    async def starting_game(self) -> Game:
        """The game at its start or after its opening, in which nobody moves meanwhile."""

    async def next_turn(self) -> str | None:
        """Wait until one of the driver's engines is to act, and name it. None at the end."""

    def limit(self, colour: str) -> Limit:
        """What bounds that player's next search."""

    def timed(self, search: Awaitable[T]) -> Awaitable[T]:
        """Await a search on the mover's clock. It may raise `engine-timeout`, or `Stalled`."""

    async def play(self, colour: str, move: str, info: Info) -> None:
        """Make a move that has been checked, unless the game has ended meanwhile."""

    async def act(self, change: Change) -> None:
        """Make any other change to the contest, unless the game has ended meanwhile."""

    async def void(self) -> None:
        """End the game for nobody. The rules have failed, so this must not rely on them."""

    def require_players(self) -> None:
        """Raise `GameInterrupted` if a player is out of reach, and may yet come back."""


class Driver:
    """Plays one game with the engines of one or both players.

    Every failure goes to `blame`, and ends the game. The caller sees only `GameInterrupted`.
    """

    def __init__(self, board: DrivenGame, starters: Mapping[str, Starter], timeout: float) -> None:
        """`starters` are by colour. `timeout` bounds each wait that no clock does."""
        self.engines: dict[str, Engine] = {}
        """By colour, those that have started."""
        self.failure: Failure | None = None
        self.claims: dict[str, str] = {}
        """By colour, each engine's own count of the finished game."""
        self.needs_restart: set[str] = set()
        """The colours whose engines must not be trusted with another game."""
        self._board, self._starters, self._timeout = board, starters, timeout
        self._heartbeat = Heartbeat.of_this_loop()
        self._long_stalls = self._heartbeat.long_stalls  # when the present step began
        self._colour = next(iter(starters))  # whom the present step waits for
        self._declared: set[tuple[str, int]] = set()  # who has named dead stones, at which ply

    @property
    def contest(self) -> Contest:
        return self._board.contest

    async def run(self) -> None:
        try:
            await self._prepare_all()
            await self._play()
        except GameInterrupted:
            raise
        except (Exception, SystemExit) as error:
            await self._fail(error)
        await self._tell_result()

    async def _prepare_all(self) -> None:
        """The engines start and clear their tables side by side, before any clock runs."""

        async def attempt(colour: str) -> BaseException | None:
            try:
                await self._prepare(colour)
            except (Exception, SystemExit) as error:
                self.needs_restart.add(colour)
                return error
            return None

        errors = await asyncio.gather(*map(attempt, self._starters))
        failed = [pair for pair in zip(self._starters, errors, strict=True) if pair[1]]
        if failed:
            self._colour, error = max(failed, key=lambda pair: isinstance(pair[1], GameInterrupted))
            assert error
            raise error

    async def _prepare(self, colour: str) -> None:
        try:
            await self._begin_game(colour)
        except TurnwireError as error:
            if error.code != Code.ENGINE_CRASH:
                raise
            await self._begin_game(colour)  # it may have died since its last game

    async def _begin_game(self, colour: str) -> None:
        self.engines[colour] = engine = await self._starters[colour]()
        await self._bounded(engine.new_game(await self._board.starting_game()))

    async def _play(self) -> None:
        """Two engines wait on each line of this loop, so it does as little as it can."""
        board, contest, heartbeat = self._board, self.contest, self._heartbeat
        while colour := await board.next_turn():
            self._colour, self._long_stalls = colour, heartbeat.long_stalls
            engine = self.engines[colour]
            if contest.phase is _MARKING:
                await self._declare_dead(colour)
                continue
            limit = board.limit(colour)
            if contest.has_played_on:
                limit = limit._replace(cleanup=True)
            engine.require_alive()
            decision = await board.timed(engine.think(contest.game, limit, board.control))
            if decision.move == RESIGN:
                await board.act(self._resign)
            else:
                await board.play(colour, decision.move, decision.info)
            if engine.ponders and contest.phase is Phase.PLAYING:
                await engine.ponder(contest.game, board.limit(colour))

    def _resign(self, contest: Contest, now: float) -> None:
        contest.resign(self._colour, now)

    async def _declare_dead(self, colour: str) -> None:
        """The count is in doubt, so ask the engine for its dead stones, once at each stop.

        One that fails here has only given no opinion, which gains it nothing.
        """
        contest, dead = self.contest, None
        if (occasion := (colour, len(contest.plies))) not in self._declared:
            self._declared.add(occasion)
            try:
                dead = await self._bounded(self.engines[colour].dead_stones(contest.game))
            except TurnwireError:
                await self._prepare(colour)
        await self._board.act(lambda contest, now: contest.declare(colour, dead, now))

    async def _fail(self, error: BaseException) -> None:
        board, colour = self._board, self._colour
        board.require_players()
        failure = await blame(error, colour, self.engines.get(colour), self.contest.game)
        self.needs_restart |= {colour} if failure.culprit else self._starters.keys()
        self._heartbeat.check()
        if failure.reason == TIME and self._heartbeat.long_stalls > self._long_stalls:
            raise Stalled

        def end(contest: Contest, now: float) -> None:
            if contest.outcome is None:
                contest.forfeit(colour, failure.reason)
                self.failure = failure

        try:
            if failure.culprit:
                return await board.act(end)
        except (Exception, SystemExit) as flaw:  # a forfeit asks the rules who can still win
            failure = Failure.of_rules(flaw)
        if self.contest.outcome is None:
            self.failure = failure
        await board.void()

    async def _tell_result(self) -> None:
        """Nothing that an engine does now can change the result."""
        contest = self.contest
        assert contest.outcome
        for colour, engine in self.engines.items():
            if colour not in self.needs_restart:
                try:
                    if claim := await self._bounded(engine.end_game(contest.game, contest.outcome)):
                        self.claims[colour] = shown(claim)
                except (Exception, SystemExit):
                    self.needs_restart.add(colour)

    def _bounded(self, call: Awaitable[T]) -> Awaitable[T]:
        return within(self._timeout, call)
