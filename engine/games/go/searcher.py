"""The searcher for Go, which also decides when to pass."""

from math import inf
from pathlib import Path
from typing import Any, ClassVar

from turnwire.engine.games.go.game import JAPANESE, TROMP_TAYLOR, Go
from turnwire.engine.games.go.judge.verdict import FULL, QUICK, Judgement, contested, judge
from turnwire.engine.games.go.playouts import GoSimulation
from turnwire.engine.games.goban.game import BLACK, WHITE
from turnwire.engine.games.goban.searcher import GobanSearcher, ShippedNetwork, leads, progress
from turnwire.engine.search.searcher import Job
from turnwire.engine.support.signal import Signal
from turnwire.protocol.options import Settings
from turnwire.protocol.values import PASS

_ENDGAME = 0.2
"""The searcher does not pass first until this share of the board has been played."""
_SOME_READING, _ALL_READING = 0.5, 3.0
"""With this many seconds for a move, the judge reads out some groups, or all that it wants to."""
_NODES_A_SECOND = 4000
"""This converts a node limit to seconds, so that judging does not dwarf a small search."""
_FIGHTING_DISTANCE = 2


class GoSearcher(GobanSearcher[Go]):
    left_empty = 0.35
    shipped = ShippedNetwork(Go.name, Path(__file__).with_name("network.onnx"), {9, 11, 13})
    training_options: ClassVar[Settings] = {"rules": TROMP_TAYLOR}  # which needs no judging

    def simulation(self, game: Go, seed: int, signal: Signal) -> GoSimulation:
        komi = game.komi + game.compensation
        if game.rules == JAPANESE:
            # Territory is area less the stones played. The mover may yet play one more.
            colours = list(game.state.colours().values())
            komi += colours.count(BLACK) + game.state.lost(BLACK)
            komi -= colours.count(WHITE) + game.state.lost(WHITE)
            komi += 0.49 if game.state.turn == BLACK else -0.49
        return GoSimulation(game.state, komi, game.rules != TROMP_TAYLOR, seed)

    def encoding(self, game: Go, seed: int, signal: Signal, vocabulary: Any) -> Any:
        from turnwire.engine.games.go.encoding import GoEncoding

        return GoEncoding(self.simulation(game, seed, signal))

    def shortlist(self, game: Go, legal: list[str], job: Job) -> list[str]:
        """Allows a pass only if the board as it stands is good enough, as a referee counts it."""
        if game.rules == TROMP_TAYLOR:
            return [PASS] if game.state.passes and leads(game.score(), game) else legal
        stones, seconds = [move for move in legal if move != PASS], job.signal.soft
        by_nodes = min(seconds, (job.limit.nodes or inf) / _NODES_A_SECOND)
        moves = self._by_judgement(game, stones, job, by_nodes)
        if moves == [PASS] and game.state.passes and by_nodes < min(seconds, _ALL_READING):
            return self._by_judgement(game, stones, job, seconds)  # this pass would end the game
        return moves

    def _by_judgement(self, game: Go, stones: list[str], job: Job, seconds: float) -> list[str]:
        """Returns the shortlist, judging the board as carefully as a move of `seconds` allows."""
        answering, judgement = game.state.passes > 0, _judgement(game, job, seconds)
        if judgement is None:
            return stones
        if settling := self._settling(game, stones, judgement, job):
            return settling
        ahead, settled = leads(game.count(judgement), game), not judgement.unsettled
        if (answering and ahead) or (settled and (answering or ahead)):
            return [PASS]
        if game.rules == JAPANESE:  # where a needless stone costs a point
            near = game.grid.within(set(judgement.unsettled), 1)
            stones = [move for move in stones if game.encode(move) in near]
        if job.limit.cleanup:
            stones = [move for move in stones if not game.state.repeats(game.encode(move))]
        return [*stones, PASS] if ahead else stones

    def _settling(self, game: Go, stones: list[str], judgement: Judgement, job: Job) -> list[str]:
        """Returns the moves to choose among instead of passing, while there are stones to settle.

        Doubtful stones need settling if they decide the game. In a cleanup they all do, and so do
        the opponent's dead stones. These moves never repeat a board, so the settling ends.
        """
        if not job.limit.cleanup and not game.is_in_doubt(judgement):
            return []
        colours = game.state.colours()
        prey = {p for p in judgement.dead if job.limit.cleanup and colours[p] != game.state.turn}
        sensible = self.simulation(game, job.seed, job.signal).root_moves()
        playable = {
            point: move
            for move in stones
            if (point := game.encode(move)) in sensible and not game.state.repeats(point)
        }
        walls = colours.keys() - judgement.dead - judgement.doubtful
        fights = game.grid.spread(prey | judgement.doubtful, lambda _, p: p not in walls)
        near = fights & game.grid.within(prey | judgement.doubtful, _FIGHTING_DISTANCE)
        # Filling a last liberty may first need a connection farther off. A seki is left alone.
        elsewhere = playable.keys() - judgement.unfilled - judgement.seki_eyes
        for points in (near, elsewhere if prey - judgement.doubtful else set()):
            if points := points & playable.keys():
                return [playable[p] for p in sorted(points | (elsewhere & judgement.unsettled))]
        return []


def _judgement(game: Go, job: Job, seconds: float) -> Judgement | None:
    """Judges the board if the end may be near, and less carefully if time is short."""
    signal = job.signal
    if not game.state.passes and not job.limit.cleanup:
        if progress(game) < _ENDGAME:
            return None
        open_points = contested(game.state, game.grid, signal)
        if open_points is None or open_points > 2 * game.size:
            return None
    if seconds >= _ALL_READING:
        return game.judgement(signal)
    shortened = FULL._replace(reading=int(FULL.reading * seconds / _ALL_READING))
    effort = shortened if seconds >= _SOME_READING else QUICK
    return judge(game.state, game.grid, signal, effort)
