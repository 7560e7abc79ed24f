"""The Monte Carlo search, over the library's own states and action numbers."""

from typing import Any

from turnwire.engine.games.spiel.game import SpielGame
from turnwire.engine.games.spiel.playouts import SpielSimulation
from turnwire.engine.search.mcts import MctsSearcher, MovePath
from turnwire.engine.search.tree import MoveStats
from turnwire.engine.support.signal import Signal
from turnwire.protocol.values import Line


class SpielSearcher(MctsSearcher[SpielGame]):
    megabytes = 32
    playouts_per_depth = 10
    parallel = False
    scored = False

    def simulation(self, game: SpielGame, seed: int, signal: Signal) -> SpielSimulation:
        return SpielSimulation(game.state.clone(), game.first, game.longest, seed, signal)

    def encoding(self, game: SpielGame, seed: int, signal: Signal, vocabulary: Any) -> Any:
        from turnwire.engine.games.spiel.tensors import TensorEncoder
        from turnwire.engine.search.network.plain import PlainEncoding

        encoder = TensorEncoder(game.rules, vocabulary)
        return PlainEncoding(self.simulation(game, seed, signal), encoder)

    @classmethod
    def vocabulary(cls, game: SpielGame) -> Any:
        from turnwire.engine.games.spiel.tensors import find_vocabulary

        return find_vocabulary(game.rules, game.longest)

    # An action's spelling depends on the position, so moves away from the root are converted here.

    def encode(self, game: SpielGame, move: str) -> int:
        return game.actions.get(move, -1)

    def spell(self, game: SpielGame, move: int) -> str:
        return next((word for word, action in game.actions.items() if action == move), "")

    def _path(self, game: SpielGame) -> MovePath | None:
        if not (path := super()._path(game)):
            return path
        actions = game.state.history()[-len(path) :]
        return [(player, action) for (player, _), action in zip(path, actions, strict=True)]

    def _line(self, game: SpielGame, stats: MoveStats) -> Line:
        moves = game.spell(self._tree.variation(stats.place))
        return super()._line(game, stats)._replace(moves=moves)
