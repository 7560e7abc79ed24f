"""Where games are played. In this process, engines are started once and used again."""

import asyncio
import random
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

from turnwire.clients.tournament.entrant import Entrant, transcript_of
from turnwire.clients.tournament.feed import Listener
from turnwire.clients.tournament.fingerprints.machine import machine
from turnwire.clients.tournament.fingerprints.rules import RulesWatch
from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tournament.referee import Referee
from turnwire.clients.tournament.results import Assignment, Opening, Packed, Profile, set_up
from turnwire.clients.tournament.solving import Examiner
from turnwire.engine.players.foreign.traffic import Log
from turnwire.engine.players.interface import Engine
from turnwire.engine.rules.brought import Source, bring_all
from turnwire.engine.search.pool import POOL
from turnwire.engine.support.errands import errand
from turnwire.protocol.errors import TurnwireError

T = TypeVar("T")

MIN_IDLE = 16
"""Engines that may wait for their next game, if that is more than four for each board."""
_RETRY_SECONDS = (1.0, 4.0, 15.0)
"""The waits before each new attempt to start an engine that has started before."""


class Brief(NamedTuple):
    """What any venue needs to know of an event."""

    plan: Plan
    timeout: float
    watched: bool = False
    """Whether anyone listens to its moves."""
    log: str | None = None
    rules: tuple[Source, ...] = ()
    """What the operator has brought, which another process does not have yet."""


class Venue(Protocol):
    @property
    def boards(self) -> int:
        """How many games it plays at once."""

    async def check(self, openings: list[Opening]) -> list[Profile]:
        """Start each player, and refuse one that cannot play these openings under its limit."""

    async def play(self, assignment: Assignment) -> Packed: ...

    async def close(self) -> None: ...


class LocalVenue:
    def __init__(
        self,
        brief: Brief,
        boards: int,
        listener: Listener | None = None,
        log: Log | None = None,
        idle: int = MIN_IDLE,
    ) -> None:
        bring_all(brief.rules)
        self.boards = boards
        self._plan = plan = brief.plan
        self._timeout = brief.timeout
        self._listener = listener if brief.watched else None
        self._entrants = [Entrant(p, brief.timeout, log, str(plan.seed)) for p in plan.players]
        self._rules = RulesWatch(plan.ruleset, str(plan.seed))
        self._colours = plan.rules.players
        self._quick = plan.rules.quick
        self._idle: list[tuple[int, Engine]] = []  # by seat, the longest idle first
        self._most_idle = max(idle, 4 * boards)
        POOL.reserve(boards, 2 * boards)

    async def check(self, openings: list[Opening]) -> list[Profile]:
        games = await self._by_the_rules(lambda: [set_up(self._plan.ruleset, o) for o in openings])
        await self._rules.fingerprint()  # now, so that no game waits for it
        profiles = []
        for seat, entrant in enumerate(self._entrants):
            limit, clock = entrant.player.control.limit, entrant.player.control.clock
            limit = limit._replace(clocks=dict.fromkeys(self._colours, clock) if clock else {})
            engine = await entrant.open()
            try:
                profiles.append(Profile.of(engine, entrant.watch.fingerprint(engine)))
                for game in games:
                    engine.require(game, limit)
            except TurnwireError as error:
                raise entrant.named(error) from None
            finally:
                await self._rest(seat, engine)
        return profiles

    async def play(self, assignment: Assignment) -> Packed:
        seats = dict(zip(self._colours, assignment.fixture.seats, strict=True))
        engines: dict[str, Engine] = {}
        watched, rules_trial = [], await self._rules.begin_game()
        try:
            for colour, seat in seats.items():
                engines[colour] = await self._take(seat)
                watch = self._entrants[seat].watch
                watched.append((watch, engines[colour], watch.begin_game()))
                await self._prepare(engines[colour], seat, assignment)
            kind = Referee if len(seats) > 1 else Examiner
            referee = await self._by_the_rules(
                partial(kind, self._plan, assignment, engines, self._timeout, self._listener)
            )
            finished = await referee.run()
            for colour in engines.keys() - referee.spoilt:
                if not self._entrants[seats[colour]].restarts:
                    await self._rest(seats[colour], engines.pop(colour))
        finally:
            await asyncio.gather(*(engine.close() for engine in engines.values()))
        fingerprints = [await self._rules.end_game(rules_trial)]
        fingerprints += [await watch.end_game(engine, trial) for watch, engine, trial in watched]
        result = finished.result._replace(machine=machine())
        return finished.packed()._replace(result=result, fingerprints=tuple(fingerprints))

    async def close(self) -> None:
        idle, self._idle = self._idle, []
        await asyncio.gather(*(engine.close() for _, engine in idle))

    async def _by_the_rules(self, work: Callable[[], T]) -> T:
        return work() if self._quick else await errand(work, "setting up a game")

    async def _take(self, seat: int) -> Engine:
        """An engine that will not start stops the event, rather than forfeit every game left."""
        watch = self._entrants[seat].watch
        await watch.refresh()
        while idle := next((entry for entry in self._idle if entry[0] == seat), None):
            self._idle.remove(idle)
            if watch.is_current(engine := idle[1]):
                return engine
            await engine.close()
        for seconds in _RETRY_SECONDS:
            with suppress(TurnwireError):
                return await self._entrants[seat].open()
            await asyncio.sleep(seconds)
        return await self._entrants[seat].open()

    async def _rest(self, seat: int, engine: Engine) -> None:
        if transcript := transcript_of(engine):
            transcript.head("")
        self._idle.append((seat, engine))
        if len(self._idle) > self._most_idle:
            await self._idle.pop(0)[1].close()

    async def _prepare(self, engine: Engine, seat: int, assignment: Assignment) -> None:
        if transcript := transcript_of(engine):
            transcript.head(f"game {assignment.number}: ")
        await self._seed(engine, seat, assignment)
        for name, value in assignment.options[seat].items() if assignment.options else ():
            try:
                await engine.configure(name, value)
            except TurnwireError as error:
                raise self._entrants[seat].named(error) from None

    async def _seed(self, engine: Engine, seat: int, assignment: Assignment) -> None:
        """Vary the games of an engine that takes a seed, unless the user has chosen one."""
        option = next((o for o in engine.options if (o.name, o.kind) == ("seed", "int")), None)
        if option and "seed" not in map(str.lower, self._plan.players[seat].options):
            source = random.Random(f"{self._plan.seed} {assignment.fixture[:3]} {seat}")
            with suppress(TurnwireError):  # a host may forbid it, and a crash shows in the game
                await engine.configure("seed", source.randint(1, int(option.maximum or 2**31 - 1)))
