"""The driver: it starts engines, asks them for moves, and tells them the result."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

from turnwire.engine.contest.contest import TIME, Contest
from turnwire.engine.contest.terms import Phase
from turnwire.engine.driver.blame import Failure, GameInterrupted, Stalled, blame
from turnwire.engine.driver.stalls import Heartbeat
from turnwire.engine.players.checks import within
from turnwire.engine.players.foreign.process import Launched, breach_of
from turnwire.engine.players.interface import Engine
from turnwire.engine.rules.game import Game
from turnwire.engine.search.control import Control
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.values import RESIGN, Info, Limit

T = TypeVar("T")

Change = Callable[[Contest, float], object]
"""A function that changes a contest. Its second argument is the present time."""
Starter = Callable[[], Awaitable[Engine]]
"""A function that returns a player's engine, running and with its options set.

It is called a second time if that engine fails before play. The driver closes no engine.
"""

_MARKING = Phase.MARKING


class Driver(ABC):
    """Plays one game with the engines of one or both players.

    A subclass connects it to the game: `LocalDriver` in a tournament, and `Seat` in the arena.
    Every failure goes to `blame` and ends the game, so `run` raises only `GameInterrupted`.
    """

    contest: Contest

    def __init__(self, timeout: float) -> None:
        """`timeout` is the longest wait for an engine when no clock is running."""
        self.control = Control()
        """A subclass stops this if the game ends while an engine is thinking."""
        self.engines: dict[str, Engine] = {}
        """The engines that have started, by colour."""
        self.failure: Failure | None = None
        self.claims: dict[str, str] = {}
        """Each engine's own count of the finished game, by colour."""
        self.needs_restart: set[str] = set()
        """The colours whose engines must not be trusted with another game."""
        self._timeout = timeout
        self._is_any_confined = False
        self._heartbeat = Heartbeat.of_this_loop()

    async def run(self, starters: Mapping[str, Starter]) -> None:
        """Plays the colours in `starters` to the end. After an interruption it may run again."""
        self._starters, self.engines, self.needs_restart = starters, {}, set()
        self._long_stalls = self._heartbeat.long_stalls  # as it stood before the present step
        self._awaited = next(iter(starters))  # The present step waits for this colour.
        self._declared: set[tuple[str, int]] = set()  # Who was asked for dead stones, and when.
        try:
            await self._prepare_all()
            await self._play()
        except GameInterrupted:
            raise
        except (Exception, SystemExit) as error:
            await self._fail(error)
        await self._tell_result()

    # What a subclass provides.

    @abstractmethod
    async def _next_turn(self) -> str | None:
        """Waits until one of our engines has to act, and returns its colour; None at the end."""

    @abstractmethod
    def _limit(self, colour: str) -> Limit:
        """Returns the limit for that player's next search."""

    @abstractmethod
    async def _make_move(self, colour: str, move: str, info: Info) -> None:
        """Makes a move that has been checked, unless the game has ended meanwhile."""

    @abstractmethod
    async def _change(self, change: Change) -> None:
        """Makes any other change to the contest, unless the game has ended meanwhile."""

    @abstractmethod
    async def _void(self) -> None:
        """Ends the game as void. The rules have failed, so this must not rely on them."""

    async def _starting_game(self) -> Game:
        """Returns the game as it stood after its opening. Nobody else may move in it."""
        return self.contest.game

    def _timed(self, search: Awaitable[T]) -> Awaitable[T]:
        """Runs the mover's clock during a search, unless the game runs its own clocks."""
        return search

    def _require_players(self) -> None:  # noqa: B027
        """Raises `GameInterrupted` if a player is out of reach and may still come back."""

    # The steps of a game, in their order.

    async def _prepare_all(self) -> None:
        """Starts the engines and lets them clear their tables, together and off the clock."""

        async def attempt(colour: str) -> BaseException | None:
            try:
                await self._prepare(colour)
            except (Exception, SystemExit) as error:
                self.needs_restart.add(colour)
                return error
            return None

        errors = await asyncio.gather(*map(attempt, self._starters))
        failed = {c: error for c, error in zip(self._starters, errors, strict=True) if error}
        if failed:
            self._awaited = max(failed, key=lambda c: isinstance(failed[c], GameInterrupted))
            raise failed[self._awaited]

    async def _prepare(self, colour: str) -> None:
        try:
            await self._begin_game(colour)
        except TurnwireError as error:
            if error.code != Code.ENGINE_CRASH:
                raise
            await self._begin_game(colour)  # It may have died since its last game.

    async def _begin_game(self, colour: str) -> None:
        self.engines[colour] = engine = await self._starters[colour]()
        self._is_any_confined |= isinstance(engine, Launched) and bool(engine.launch.sandbox)
        await within(self._timeout, engine.new_game(await self._starting_game()))

    async def _play(self) -> None:
        """Asks for move after move. Both engines wait on this loop, so it does little else."""
        contest = self.contest
        while colour := await self._next_turn():
            self._awaited, self._long_stalls = colour, self._heartbeat.long_stalls
            if contest.phase is _MARKING:
                await self._declare_dead(colour)
                continue
            engine, limit = self.engines[colour], self._limit(colour)
            if contest.has_played_on:
                limit = limit._replace(cleanup=True)
            engine.require_alive()
            decision = await self._timed(engine.think(contest.game, limit, self.control))
            if self._is_any_confined and (breach := breach_of(engine)):
                raise TurnwireError(Code.ENGINE_CRASH, breach)  # It passed a limit as it answered.
            if decision.move == RESIGN:
                await self._change(lambda contest, now: contest.resign(self._awaited, now))
            else:
                await self._make_move(colour, decision.move, decision.info)
            if engine.ponders and contest.phase is Phase.PLAYING:
                await engine.ponder(contest.game, self._limit(colour))

    async def _declare_dead(self, colour: str) -> None:
        """Asks an engine for its dead stones, once each time that play stops with a doubtful count.

        An engine that fails here within its limits is taken to have no opinion, which gains it
        nothing.
        """
        contest, dead = self.contest, None
        if (occasion := (colour, len(contest.plies))) not in self._declared:
            self._declared.add(occasion)
            try:
                dead = await within(self._timeout, self.engines[colour].dead_stones(contest.game))
            except TurnwireError:
                if breach_of(self.engines[colour]):
                    raise
                await self._prepare(colour)
        await self._change(lambda contest, now: contest.declare(colour, dead, now))

    async def _fail(self, error: BaseException) -> None:
        """Ends the game by a forfeit or as void, as `blame` decides."""
        colour = self._awaited
        self._require_players()
        failure = await blame(error, colour, self.engines.get(colour), self.contest.game)
        self.needs_restart |= {colour} if failure.culprit else self._starters.keys()
        self._heartbeat.check()
        if failure.reason == TIME and self._heartbeat.long_stalls > self._long_stalls:
            raise Stalled

        def forfeit(contest: Contest, now: float) -> None:
            if contest.outcome is None:
                contest.forfeit(colour, failure.reason)
                self.failure = failure

        try:
            if failure.culprit:
                return await self._change(forfeit)
        except (Exception, SystemExit) as flaw:  # A forfeit asks the rules who can still win.
            failure = Failure.of_rules(flaw)
        if self.contest.outcome is None:
            self.failure = failure
        await self._void()

    async def _tell_result(self) -> None:
        """Tells each working engine the result, which nothing that it does now can change."""
        game, outcome = self.contest.game, self.contest.outcome
        assert outcome
        for colour, engine in self.engines.items():
            if colour not in self.needs_restart:
                try:
                    if claim := await within(self._timeout, engine.end_game(game, outcome)):
                        self.claims[colour] = shown(claim)
                except (Exception, SystemExit):
                    self.needs_restart.add(colour)
