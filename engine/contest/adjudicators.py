"""Adjudicators, which end a game early when both engines agree on how it stands."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from turnwire.engine.records.record import Evaluation, RecordedPly
from turnwire.engine.rules.families import ChessLike
from turnwire.engine.rules.game import Game
from turnwire.protocol.values import Outcome

ADJUDICATION = "adjudication"

Adjudicator = Callable[[Game, Sequence[RecordedPly]], Outcome | None]
"""A function that may give an outcome, and is called after each move that does not end the game.

It keeps no state, so it stays right after a take-back or a restart, and can serve many games.
"""


@dataclass(frozen=True)
class WinByScore:
    """Awards a win when both players saw the same side lead by `least`, for `moves` moves each.

    The game ends only after a move of the loser's, as a resignation would. This is the two-sided
    `-resign` of fastchess and Cute Chess.
    """

    least: int
    moves: int

    def __call__(self, game: Game, plies: Sequence[RecordedPly]) -> Outcome | None:
        loser = plies[-1].player

        def agrees(player: str, score: float) -> bool:
            return (-score if player == loser else score) >= self.least

        if _agreement(game, plies, self.moves, agrees) is None:
            return None
        return Outcome(game.opponent(loser), ADJUDICATION)


@dataclass(frozen=True)
class DrawByScore:
    """Awards a draw when both scores stayed within `most` of zero, for `moves` moves each.

    It does nothing before `first_ply`. In a game like chess, a capture or a pawn move starts the
    count again, and is itself the first ply of the new count. This is the `-draw` of fastchess and
    Cute Chess.
    """

    most: int
    moves: int
    first_ply: int

    def __call__(self, game: Game, plies: Sequence[RecordedPly]) -> Outcome | None:
        if len(plies) < self.first_ply:
            return None
        length = _agreement(game, plies, self.moves, lambda _, score: abs(score) <= self.most)
        if length is None or (isinstance(game, ChessLike) and game.halfmove_clock() + 1 < length):
            return None
        return Outcome(None, ADJUDICATION)


def _agreement(
    game: Game, plies: Sequence[RecordedPly], moves: int, agrees: Callable[[str, float], bool]
) -> int | None:
    """Returns how many of the last plies it takes to find `moves` moves of each player.

    Returns None unless each of those plies has a score that `agrees`. Moves are counted by player,
    since some games give one player several moves in a row.
    """
    wanted = dict.fromkeys(game.players, moves)
    for length, ply in enumerate(reversed(plies), 1):
        if (score := lead(ply.evaluation)) is None or not agrees(ply.player, score):
            break
        wanted[ply.player] -= 1
        if max(wanted.values()) <= 0:
            return length
    return None


def lead(evaluation: Evaluation | None) -> float | None:
    """Returns the mover's lead in hundredths of a pawn or point, if the evaluation gives one.

    A win rate with no score is put on Elo's scale, which is close to that of centipawns.
    """
    if evaluation is None:
        return None
    score, mate, winrate = evaluation.score, evaluation.mate, evaluation.winrate
    if mate is not None:
        return math.inf if mate > 0 else -math.inf
    if score is not None or winrate is None:
        return score
    winrate = min(max(winrate, 1e-6), 1 - 1e-6)
    return 400 * math.log10(winrate / (1 - winrate))
