"""Winning chances, the marks for bad moves, and accuracy.

The curve, the thresholds and the formula are lichess's: see `eval.scala` in lichess-org/scalachess,
and `Advice.scala` and `AccuracyPercent.scala` in lichess-org/lila. Its winning chances run from -1
to 1, and ours from 0 to 1, so our thresholds are half of its numbers.
"""

from collections.abc import Sequence
from enum import IntEnum
from math import exp, tanh
from statistics import fmean
from typing import TypeGuard

from turnwire.engine.records.record import Evaluation
from turnwire.engine.rules.families import ChessLike
from turnwire.engine.rules.game import Game


class MoveMark(IntEnum):
    """How bad a move is. The value is its NAG: `?!`, `?` or `??`."""

    INACCURACY = 6
    MISTAKE = 2
    BLUNDER = 4


def _curve(centipawns: float) -> float:
    """Returns the logistic function of a score, by way of `tanh`, which cannot overflow."""
    return (1 + tanh(0.00368208 * centipawns / 2)) / 2


_LEAST_LOSSES = {MoveMark.BLUNDER: 0.15, MoveMark.MISTAKE: 0.10, MoveMark.INACCURACY: 0.05}
_WIN_RATE_SWING = 2
"""An engine's own win rate must fall this many times as far, being less steady than the curve."""
_LEADS_DESPITE_MATE = {MoveMark.INACCURACY: _curve(999), MoveMark.MISTAKE: _curve(700)}
"""A mate that is missed or allowed is no blunder if the leader has more than this without it."""
_CEILING = _curve(1000)
"""For accuracy, any greater lead counts as this one."""


def has_figures(evaluation: Evaluation | None) -> TypeGuard[Evaluation]:
    """Tells whether an evaluation says who leads. An engine may report only its depth or nodes."""
    return evaluation is not None and evaluation[:3] != (None, None, None)


def essential(evaluation: Evaluation | None, game: Game) -> Evaluation | None:
    """Returns the figures that a review goes by, or None if the evaluation has none of them.

    In a game like chess that is the score alone, since engines differ far more in their win rates.
    Any other game has a win rate, and perhaps a score in points.
    """
    if not has_figures(evaluation):
        return None
    score, mate, winrate = evaluation[:3]
    if not isinstance(game, ChessLike):
        return Evaluation(score, mate, round(winning_chances(evaluation), 4))
    return Evaluation(score, mate, winrate if score is None and mate is None else None)


def winning_chances(evaluation: Evaluation) -> float:
    """Returns the expected result, from 0 to 1, by the mate, the win rate or else the score."""
    if evaluation.mate is not None:
        return float(evaluation.mate > 0)
    if evaluation.winrate is not None:
        return min(max(evaluation.winrate, 0.0), 1.0)
    return _curve(evaluation.score or 0)


def judge(best: Evaluation, played: Evaluation) -> MoveMark | None:
    """Returns a move's mark, from the mover's evaluations of the best move and of this one."""
    before, after = winning_chances(best), winning_chances(played)
    if after >= before:
        return None
    if best.mate is None and played.mate is None:
        loss = round((before - after) / (1 if best.winrate is None else _WIN_RATE_SWING), 6)
        return next((mark for mark, least in _LEAST_LOSSES.items() if loss >= least), None)
    lead = 1 - before if best.mate is None else after
    marks = (mark for mark, least in _LEADS_DESPITE_MATE.items() if lead > least)
    return next(marks, MoveMark.BLUNDER)


def accuracy(chances: Sequence[float | None], own_plies: Sequence[int]) -> float | None:
    """Returns a player's accuracy in percent, or None if none of its moves has been evaluated.

    `chances` are the player's in each position, and `own_plies` count from 0. The result lies
    halfway between the moves' harmonic mean and a mean that weighs the sharp phases more.
    """
    percents = [c if c is None else 100 * min(max(c, 1 - _CEILING), _CEILING) for c in chances]
    width = min(max((len(percents) - 1) // 10, 2), 8)
    scores, weights = [], []
    for ply in own_plies:
        before, after = percents[ply : ply + 2]
        if before is not None and after is not None:
            first = max(ply + 2 - width, 0)
            window = [p for p in percents[first : first + width] if p is not None]
            scores.append(_move_accuracy(before - after))
            weights.append(min(max(_deviation(window), 0.5), 12))
    if not scores:
        return None
    return (fmean(scores, weights) + 1 / fmean(1 / max(score, 1) for score in scores)) / 2


def _move_accuracy(percent_lost: float) -> float:
    fitted = 103.1668100711649 * exp(-0.04354415386753951 * percent_lost) - 3.166924740191411
    return min(max(fitted + 1, 0), 100)  # The extra point allows for the engine's own errors.


def _deviation(values: Sequence[float]) -> float:
    """Returns the standard deviation, far quicker than the exact `statistics.pstdev`."""
    mean = fmean(values)
    return float(fmean([(value - mean) ** 2 for value in values]) ** 0.5)
