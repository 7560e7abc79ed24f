"""The Monte Carlo search, over the library's own states and action numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from turnwire.engine.games.spiel.game import SpielGame
from turnwire.engine.games.spiel.playouts import SpielSimulation, Style
from turnwire.engine.search.mcts import MctsSearcher

if TYPE_CHECKING:
    from turnwire.engine.search.grower import Path
    from turnwire.engine.search.searcher import Job
    from turnwire.engine.search.tree import Standing
    from turnwire.engine.support.signal import Signal
    from turnwire.protocol.values import Line


class SpielSearcher(MctsSearcher[SpielGame]):
    megabytes = 32
    playouts_per_depth = 10
    parallel = False
    scored = False

    def simulation(self, game: SpielGame, seed: int, signal: Signal) -> SpielSimulation:
        return SpielSimulation(game.state.clone(), game.first, game.longest, Style(), seed, signal)

    def encoding(self, game: SpielGame, seed: int, signal: Signal, vocabulary: Any) -> Any:
        from turnwire.engine.games.spiel.tensors import Observer
        from turnwire.engine.search.network.plain import PlainEncoding

        return PlainEncoding(self.simulation(game, seed, signal), Observer(game.rules, vocabulary))

    @classmethod
    def vocabulary(cls, game: SpielGame) -> Any:
        from turnwire.engine.games.spiel.tensors import survey

        return survey(game.rules, game.longest)

    def give_up(self, game: SpielGame, choices: list[str], job: Job) -> None:
        """Never: playouts that know no game prove too little."""

    # An action's spelling depends on the position, so moves away from the root are converted here.

    def encode(self, game: SpielGame, move: str) -> int:
        return game.actions.get(move, -1)

    def spell(self, game: SpielGame, move: int) -> str:
        return next((word for word, action in game.actions.items() if action == move), "")

    def _path(self, game: SpielGame) -> Path | None:
        if not (path := super()._path(game)):
            return path
        actions = game.state.history()[-len(path) :]
        return [(player, action) for (player, _), action in zip(path, actions, strict=True)]

    def _line(self, game: SpielGame, standing: Standing) -> Line:
        moves = game.spell(self._tree.variation(standing.place))
        return super()._line(game, standing)._replace(moves=moves)
