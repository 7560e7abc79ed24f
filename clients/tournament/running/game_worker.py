"""The worker that plays an event's games, in whichever process a runner has put it."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from turnwire.clients.runners import WorkerContext
from turnwire.clients.tournament.fingerprints.rules import RulesFingerprinter
from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tournament.results import Assignment, Opening, PackedResult, Profile, set_up
from turnwire.clients.tournament.running.engine_pool import (
    MIN_IDLE,
    CannotPlay,
    EngineLease,
    EnginePool,
)
from turnwire.clients.tournament.running.entrant import Entrant
from turnwire.clients.tournament.running.event_game import EventGame
from turnwire.engine.driver.blame import Stalled
from turnwire.engine.rules.faults import blaming_the_rules
from turnwire.engine.search.pool import POOL
from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol.errors import Code, TurnwireError

T = TypeVar("T")

_MOST_STALLS = 10

_log = logging.getLogger(__name__)


class GameWorker:
    """Plays several games at once, and keeps its engines running from one game to the next."""

    def __init__(self, plan: Plan, timeout: float, context: WorkerContext) -> None:
        boards = context.concurrency
        self._plan = plan
        self._timeout = timeout
        self._listener = context.notify
        self._entrants = [Entrant(p, timeout, context, str(plan.seed)) for p in plan.players]
        self._rules = RulesFingerprinter(plan.ruleset, str(plan.seed))
        self._colours = plan.rules.players
        self._quick = plan.rules.quick
        self._engines = EnginePool(max(MIN_IDLE // context.processes, 4 * boards))
        POOL.reserve(boards, 2 * boards)

    async def check(self, openings: list[Opening]) -> list[Profile]:
        """Starts each player, and refuses one that cannot play these openings under its limit."""
        games = await self._run_rules(lambda: [set_up(self._plan.ruleset, o) for o in openings])
        await self._rules.fingerprint()  # It is taken now, so that no game waits for it.
        profiles = []
        for entrant in self._entrants:
            if entrant.player.submission:  # It has had its trial, and must not stop the event.
                fingerprint = await entrant.fingerprinter.without_engine()
                profiles.append(Profile("a submission", fingerprint=fingerprint))
                continue
            limit, clock = entrant.player.control.limit, entrant.player.control.clock
            limit = limit._replace(clocks=dict.fromkeys(self._colours, clock) if clock else {})
            engine = await entrant.open()
            try:
                profiles.append(Profile.of(engine, entrant.fingerprinter.fingerprint(engine)))
                for game in games:
                    await engine.ensure(game, limit)
            except TurnwireError as error:
                raise entrant.named(error) from None
            finally:
                await self._engines.put_back(entrant, engine)
        return profiles

    async def play(self, assignment: Assignment) -> PackedResult:
        """Plays a game, and plays it again from its opening if this process stood still in it."""
        for seat in assignment.fixture.seats:
            await self._entrants[seat].prepare()
        for _ in range(_MOST_STALLS):
            try:
                return await self._play_once(assignment)
            except Stalled:
                _log.warning("game %d is played again: Turnwire was suspended", assignment.number)
            except CannotPlay as stop:
                raise stop.error from None
        cause = f"Turnwire stood still in {_MOST_STALLS} attempts at game {assignment.number}"
        advice = "the machine may be short of memory or cores; the same command resumes the event"
        raise TurnwireError(Code.LIMIT, f"{cause}: {advice}")

    async def close(self) -> None:
        await self._engines.close()

    async def _play_once(self, assignment: Assignment) -> PackedResult:
        plan = self._plan
        leases = {
            colour: EngineLease(self._engines, self._entrants[seat], seat, assignment, plan.seed)
            for colour, seat in zip(self._colours, assignment.fixture.seats, strict=True)
        }
        rules_files = await self._rules.begin_game()
        game = await self._run_rules(
            partial(EventGame, plan, assignment, self._timeout, self._listener)
        )
        try:
            finished = await game.run({colour: lease.start for colour, lease in leases.items()})
            for colour in leases.keys() - game.needs_restart:
                await leases[colour].release(is_sound=True)
        finally:
            await asyncio.gather(*(lease.release() for lease in leases.values()))
        fingerprints = [await self._rules.end_game(rules_files)]
        fingerprints += [await lease.fingerprint() for lease in leases.values()]
        return finished.packed(tuple(fingerprints))

    async def _run_rules(self, work: Callable[[], T]) -> T:
        with blaming_the_rules():
            return work() if self._quick else await run_in_thread(work, "setting up a game")
