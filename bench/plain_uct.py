"""The baseline for Belife's strength: plain UCT with uniform playouts, on the same kernel.

It keeps the tree reuse and the time management, and takes a winning pass when it is offered.

    turnwire match builtin python:bench.plain_uct:PlainUct --ruleset belife ...
"""

from turnwire.engine.games.belife.game import Belife
from turnwire.engine.games.belife.searcher import BelifeSearcher
from turnwire.engine.games.belife.uniform import UniformSimulation
from turnwire.engine.players.builtin import BuiltinEngine
from turnwire.engine.rules.game import Game
from turnwire.engine.search.searcher import Searcher
from turnwire.engine.search.simulation import Simulation
from turnwire.engine.support.signal import Signal


class UniformSearcher(BelifeSearcher):
    network = None

    def simulation(self, game: Belife, seed: int, signal: Signal) -> Simulation:
        return UniformSimulation(game.state, game.komi, seed)


class PlainUct(BuiltinEngine):
    name = "Plain UCT"

    def searcher(self, game: Game) -> type[Searcher]:
        return UniformSearcher if isinstance(game, Belife) else game.searcher()
