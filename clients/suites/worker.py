"""The worker that sets a suite's problems to its engines, in whichever process it has been put."""

from collections.abc import Sequence
from typing import NamedTuple

from turnwire.clients.runners import WorkerContext
from turnwire.clients.searching import PositionWorker, SearchFailure
from turnwire.clients.suites.attempt import Attempt, attempt
from turnwire.clients.tournament.plan import Player
from turnwire.clients.tournament.results import full_name
from turnwire.engine.records.suite import Problem
from turnwire.engine.records.writing import one_line
from turnwire.engine.rules.faults import blaming_the_rules
from turnwire.engine.support.redaction import conceal_traffic
from turnwire.protocol.errors import TurnwireError


class SuiteTerms(NamedTuple):
    players: Sequence[Player]
    margin: float
    """The seconds by which an engine may overrun its time for a move."""
    timeout: float
    """The longest wait that no time for a move bounds."""


class SuiteWorker(PositionWorker):
    def __init__(self, terms: SuiteTerms, context: WorkerContext) -> None:
        super().__init__(terms.players, terms.timeout, context)
        self._margin = terms.margin

    async def check(self, samples: list[Problem]) -> list[str]:
        """Starts each engine, refuses one that cannot play these games, and returns their names."""
        names = []
        for entrant in self._entrants:
            engine = await entrant.open()
            try:
                for problem in samples:
                    game = problem.record.game()
                    await engine.ensure(game, entrant.player.control.full_limit(game.players))
            except TurnwireError as error:
                raise entrant.named(error) from None
            finally:
                await self._engines.put_back(entrant, engine)
            names.append(conceal_traffic(full_name(engine)))
        return names

    async def solve(self, job: tuple[int, Problem]) -> Attempt:
        """Sets a problem to the player in a seat. An engine that fails is replaced for the next."""
        seat, problem = job
        entrant = self._entrants[seat]
        control = entrant.player.control
        with blaming_the_rules():
            game = problem.record.game()
        limit, most = control.full_limit(game.players), control.most_seconds
        seconds = most + self._margin if most else self._timeout
        try:
            async with self._lend(entrant, game, problem.id) as engine:
                return await attempt(engine, problem, game, limit, seconds)
        except SearchFailure as failure:
            return Attempt(error=one_line(str(failure)))
