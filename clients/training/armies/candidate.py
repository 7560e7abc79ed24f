"""`builtin` with other margins or another network, for `turnwire tune` and `turnwire match`.

Its spec is `python:turnwire.clients.training.armies.candidate:Candidate`.
"""

from functools import lru_cache
from pathlib import Path

from turnwire.engine.games.chess.search.margins import MARGINS
from turnwire.engine.games.chess.search.searcher import SHIPPED, ChessSearcher
from turnwire.engine.players.builtin import BuiltinEngine
from turnwire.engine.rules.game import Game
from turnwire.engine.search.searcher import Searcher
from turnwire.protocol.options import Option


class Candidate(BuiltinEngine):
    options = (
        *BuiltinEngine.options,
        *(Option(name, "int", value, "A margin.", 1, 10_000) for name, value in MARGINS.items()),
        Option("weights-file", "text", "", "A network for the armies, if not the shipped one."),
    )

    def searcher(self, game: Game) -> type[Searcher]:
        if game.searcher() is not ChessSearcher:
            return game.searcher()
        values = tuple(int(self.settings.get(name, value)) for name, value in MARGINS.items())
        return _searcher_class(str(self.settings.get("weights-file") or SHIPPED), values)


@lru_cache
def _searcher_class(path: str, values: tuple[int, ...]) -> type[Searcher]:
    class CandidateSearcher(ChessSearcher):
        margins, weights_file = dict(zip(MARGINS, values, strict=True)), Path(path)

    return CandidateSearcher
