"""Go's search, and when it passes."""

from pathlib import Path
from typing import Any, ClassVar

from turnwire.engine.games.go.game import JAPANESE, TROMP_TAYLOR, Go
from turnwire.engine.games.go.judge import Judgement, judge
from turnwire.engine.games.go.playouts import GoSimulation
from turnwire.engine.games.goban.game import BLACK, WHITE
from turnwire.engine.games.goban.searcher import GobanSearcher, Shipped, leads, progress
from turnwire.engine.search.searcher import Job
from turnwire.engine.support.signal import Signal
from turnwire.protocol.options import Settings
from turnwire.protocol.values import PASS

_ENDGAME = 0.2
"""The share of the board that is played before passing first is considered."""
_GLANCE = 16
"""Playouts that tell whether a full judgement is worth its time."""


class GoSearcher(GobanSearcher[Go]):
    left_empty = 0.35
    network: ClassVar[Shipped | None] = Shipped(
        Go.name, Path(__file__).with_name("network.onnx"), {9, 11, 13}
    )
    training_options: ClassVar[Settings] = {"rules": TROMP_TAYLOR}  # which needs no judging

    def simulation(self, game: Go, seed: int, signal: Signal) -> GoSimulation:
        komi = game.komi + game.compensation
        if game.rules == JAPANESE:
            # Territory is area less the stones played. The mover may yet play one more.
            colours = list(game.rulebook.colours().values())
            komi += colours.count(BLACK) + game.rulebook.lost(BLACK)
            komi -= colours.count(WHITE) + game.rulebook.lost(WHITE)
            komi += 0.49 if game.rulebook.turn == BLACK else -0.49
        return GoSimulation(game.rulebook, komi, game.rules != TROMP_TAYLOR, seed)

    def encoding(self, game: Go, seed: int, signal: Signal, vocabulary: Any) -> Any:
        from turnwire.engine.games.go.encoding import GoEncoding

        return GoEncoding(self.simulation(game, seed, signal))

    def shortlist(self, game: Go, legal: list[str], job: Job) -> list[str]:
        """Playouts finish a game, but a referee counts it as it stands: pass only by that count."""
        answering = game.rulebook.passes > 0
        if game.rules == TROMP_TAYLOR:
            return [PASS] if answering and leads(game.score(), game) else legal
        stones = [move for move in legal if move != PASS]
        judgement = _judgement(game, job.signal)
        if judgement is None:
            return stones
        colours = game.rulebook.colours()
        if job.limit.cleanup and any(colours[p] != game.rulebook.turn for p in judgement.dead):
            return stones
        ahead, settled = leads(game.score(), game), not judgement.unsettled
        if (answering and ahead) or (settled and (answering or ahead)):
            return [PASS]
        if game.rules == JAPANESE:  # where a needless stone costs a point
            near = {
                *judgement.unsettled,
                *(p for point in judgement.unsettled for p in game.grid.sides(point)),
            }
            stones = [move for move in stones if game.encode(move) in near]
        return [*stones, PASS] if ahead else stones


def _judgement(game: Go, signal: Signal) -> Judgement | None:
    """The referee's judgement, if the end may be near and there is time for it."""
    if not game.rulebook.passes:
        if progress(game) < _ENDGAME:
            return None
        glance = judge(game.rulebook, game.grid, signal, _GLANCE)
        if glance is None or len(glance.unsettled) > game.size**2 / 5:
            return None
    return game.judgement(signal)
