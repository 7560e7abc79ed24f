"""Belife's search."""

from turnwire.engine.games.belife.game import Belife
from turnwire.engine.games.belife.playouts import InformedSimulation
from turnwire.engine.games.goban.searcher import GobanSearcher, leads
from turnwire.engine.search.searcher import Job
from turnwire.engine.search.signal import Signal
from turnwire.engine.search.simulation import Simulation
from turnwire.protocol.values import PASS


class BelifeSearcher(GobanSearcher[Belife]):
    left_empty = 0.0

    def simulation(self, game: Belife, seed: int, signal: Signal) -> Simulation:
        return InformedSimulation(game.referee, game.komi, seed)

    def shortlist(self, game: Belife, legal: list[str], job: Job) -> list[str]:
        """Where a pass ends the game, it is the only choice if it wins."""
        last_ply = game.referee.plies + 1 == game.referee.max_plies
        ends = game.referee.passes > 0 or last_ply
        return [PASS] if ends and leads(game.score(), game) else legal
