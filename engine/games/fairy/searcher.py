"""A shallow alpha-beta search, which knows no more of a variant than its moves and material."""

import logging
from contextlib import suppress
from functools import cache
from math import inf
from random import Random

from turnwire.engine.games.fairy.catalogue import GIVEAWAY, PIECES, UNKNOWN_WORTH, look_of
from turnwire.engine.games.fairy.game import FairyGame
from turnwire.engine.games.fairy.notation import WALL, read_layout, read_move
from turnwire.engine.rules.declaration import can_declare
from turnwire.engine.search.searcher import FULL_SKILL, Job, Searcher
from turnwire.protocol.values import WIN, Decision, Info, Line

MAX_DEPTH = 4
_WON = 100_000
_EXCHANGE_PLIES = 2
_NOISE = 25
"""The most random centipawns added to a move, for each level below full skill."""


class _OutOfBudget(Exception):
    pass


class ShallowSearcher(Searcher):
    megabytes = 1

    def __init__(self, megabytes: int) -> None:
        _warn_once()

    def clear(self) -> None:
        """Does nothing, because no state is kept between searches."""

    def search(self, job: Job) -> Decision:
        declares = not (job.limit.endless or job.limit.only) and can_declare(job.game)
        decision = _FairySearch(job).run()
        return decision._replace(move=WIN) if declares else decision


@cache
def _warn_once() -> None:
    logging.getLogger(__name__).warning(
        "builtin looks only a few moves ahead in the fairy: variants; "
        "the opponent to want is Fairy-Stockfish (uci:fairy-stockfish)"
    )


class _FairySearch:
    def __init__(self, job: Job) -> None:
        assert isinstance(job.game, FairyGame)
        self.job, self.game, self.nodes = job, job.game, 0
        self.pieces = PIECES[look_of(self.game.ancestor)]
        self.material_sign = -1 if self.game.ancestor in GIVEAWAY else 1
        self.root = len(self.game.history)

    def run(self) -> Decision:
        job, limit, rng = self.job, self.job.limit, Random(self.job.seed + self.root)
        moves = list(limit.only) or self.game.legal()
        rng.shuffle(moves)
        moves.sort(key=self._gains(moves).__getitem__, reverse=True)
        noise = {move: rng.randint(0, _NOISE * (FULL_SKILL - job.skill)) for move in moves}
        bounded = limit.endless or limit.nodes or job.signal.hard < inf
        info = Info(lines=(Line((moves[0],)),))
        for depth in range(1, min(limit.depth or (MAX_DEPTH if bounded else 1), MAX_DEPTH) + 1):
            values: dict[str, int] = {}
            with suppress(_OutOfBudget):  # a partial iteration is usable, as the best goes first
                for move in moves:
                    floor = max(values.values(), default=-_WON) if limit.lines == 1 else -_WON
                    floor -= noise[move]
                    values[move] = self._after(move, depth - 1, floor, _WON) + noise[move]
            if values:
                ranked = sorted(values, key=values.__getitem__, reverse=True)
                lines = tuple(_line(m, values[m] - noise[m]) for m in ranked[: limit.lines])
                info = Info(self.nodes, job.signal.elapsed(), depth, lines=lines)
                if job.report:
                    job.report(info)
            if len(values) < len(moves) or info.lines[0].mate:
                break
            if job.signal.elapsed() > job.signal.soft / 2 or len(moves) == 1:
                break
            moves = ranked
        info = info._replace(nodes=self.nodes, seconds=job.signal.elapsed())
        return Decision(info.lines[0].moves[0], info)

    def _after(self, move: str, depth: int, alpha: int, beta: int) -> int:
        """Returns the value of a move to its player."""
        if self.job.signal.expired() or self.nodes >= (self.job.limit.nodes or inf):
            raise _OutOfBudget
        self.nodes += 1
        self.game.play(move)
        try:
            return -self._value(depth, -beta, -alpha)
        finally:
            self.game.undo()

    def _value(self, depth: int, alpha: int, beta: int) -> int:
        game, moves = self.game, self.game.legal()
        ply = len(game.history) - self.root
        if (not moves or ply == 1) and (outcome := game.outcome()):
            return {None: 0, game.turn: _WON - ply}.get(outcome.winner, ply - _WON)
        gains, best = self._gains(moves), -_WON
        if depth <= 0:
            best = self._material() + min(len(moves), 60) - 30
            moves = [m for m in moves if gains[m] > 0 and best + gains[m] > alpha]
            if depth <= -_EXCHANGE_PLIES:
                return best
        for move in sorted(moves, key=gains.__getitem__, reverse=True):
            if best >= beta:
                break
            best = max(best, self._after(move, depth - 1, max(alpha, best), beta))
        return best

    def _worth(self, piece: str) -> int:
        """Returns a piece's value from the mover's point of view."""
        if piece == WALL:
            return 0
        worth = self.material_sign * self.pieces.get(piece.upper(), ("", UNKNOWN_WORTH))[1]
        return worth if piece.isupper() == (self.game.turn == "white") else -worth

    def _material(self) -> int:
        layout = read_layout(self.game.position())
        return sum(map(self._worth, [*layout.pieces.values(), *layout.hands.elements()]))

    def _gains(self, moves: list[str]) -> dict[str, int]:
        """Returns the value that each move seems to capture."""
        pieces = read_layout(self.game.position()).pieces
        return {m: max(0, -self._worth(pieces.get(read_move(m).target, WALL))) for m in moves}


def _line(move: str, value: int) -> Line:
    plies = _WON - abs(value)
    if plies > 100:
        return Line((move,), score=value)
    return Line((move,), mate=(plies + 1) // 2 if value > 0 else -((plies + 1) // 2))
