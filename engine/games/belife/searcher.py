"""The searcher for Belife."""

from pathlib import Path
from typing import Any

from turnwire.engine.games.belife.game import Belife
from turnwire.engine.games.belife.playouts import InformedSimulation
from turnwire.engine.games.goban.searcher import GobanSearcher, ShippedNetwork, leads
from turnwire.engine.search.searcher import Job
from turnwire.engine.search.simulation import Simulation
from turnwire.engine.support.signal import Signal
from turnwire.protocol.values import PASS


class BelifeSearcher(GobanSearcher[Belife]):
    left_empty = 0.0
    shipped = ShippedNetwork(Belife.name, Path(__file__).with_name("network.onnx"), {9, 11, 13})

    def simulation(self, game: Belife, seed: int, signal: Signal) -> Simulation:
        return InformedSimulation(game.state, game.komi, seed)

    def encoding(self, game: Belife, seed: int, signal: Signal, vocabulary: Any) -> Any:
        from turnwire.engine.games.belife.network.bundles import BundledSimulation
        from turnwire.engine.games.belife.network.encoding import BelifeEncoding

        return BelifeEncoding(BundledSimulation(game.state, game.komi, seed))

    def shortlist(self, game: Belife, legal: list[str], job: Job) -> list[str]:
        """Returns only the pass if it would end the game with a win, and otherwise all moves."""
        last_ply = game.state.plies + 1 == game.state.max_plies
        ends = game.state.passes > 0 or last_ply
        return [PASS] if ends and leads(game.score(), game) else legal

    def stalls(self, game: Belife, move: str) -> bool:
        """Returns whether a move would be the third shift in a row that answers a pass."""
        if move == PASS or "@" in move:
            return False
        recent = [ply.move for ply in game.history[-5:]]
        return recent[::2] == [PASS] * 3 and not any("@" in each for each in recent)
