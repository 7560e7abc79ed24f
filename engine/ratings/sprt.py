"""The generalised sequential probability ratio test, or GSPRT.

It follows what Michel Van den Bergh set out for fishtest: each hypothesis stands for the likeliest
distribution of scores that satisfies it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from turnwire.engine.ratings.elo import Tally, expected_score, moments
from turnwire.protocol.errors import Code, TurnwireError, shown

MODELS = ("normalized", "logistic")
MAX_ELO = 1000
_EMPTY = 0.001
"""Replaces a count of zero, so that no score is impossible."""
_STEPS = 200
_FEWEST_TO_ESTIMATE = 10


@dataclass(frozen=True)
class Sprt:
    """A test of H0, that the difference is `elo0`, against H1, that it is `elo1`."""

    elo0: float
    elo1: float
    model: str = "normalized"
    alpha: float = 0.05
    """The chance of accepting H1 when H0 is true; `beta` is the reverse."""
    beta: float = 0.05

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            cause = f"model must be {' or '.join(MODELS)}, not {shown(self.model)}"
        elif not -MAX_ELO <= self.elo0 < self.elo1 <= MAX_ELO:
            cause = f"ELO0 must be below its ELO1, and both from -{MAX_ELO} to {MAX_ELO}"
        elif not (self.alpha > 0 and self.beta > 0 and self.alpha + self.beta < 1):
            cause = "alpha and beta must be above 0, and add up to less than 1"
        else:
            return
        raise TurnwireError(Code.BAD_ARGUMENT, f"an SPRT's {cause}")

    @property
    def bounds(self) -> tuple[float, float]:
        """The LLRs at which H0 and H1 are accepted."""
        lower = math.log(self.beta) - math.log1p(-self.alpha)
        return lower, math.log1p(-self.beta) - math.log(self.alpha)

    def llr(self, tally: Tally) -> float:
        """Returns the log-likelihood ratio, which is always finite."""
        if not tally.games:
            return 0.0
        counts = [count or _EMPTY for count in tally.counts]
        null, alternative = (self._fit(tally, counts, elo) for elo in (self.elo0, self.elo1))
        return sum(n * math.log(b / a) for n, a, b in zip(counts, null, alternative, strict=True))

    def decision(self, llr: float) -> Literal["H0", "H1", "continue"]:
        lower, upper = self.bounds
        return "H1" if llr >= upper else "H0" if llr <= lower else "continue"

    def games_left(self, tally: Tally) -> int | None:
        """Estimates how many more games the test needs, or returns None if it cannot tell.

        The LLR is modelled as a Brownian motion between the two bounds, with the drift so far.
        """
        lower, upper = self.bounds
        if sum(tally.counts) < _FEWEST_TO_ESTIMATE or not lower < (llr := self.llr(tally)) < upper:
            return None
        gap = (self.elo1 - self.elo0) / tally.nelo_per_deviation
        if self.model == "logistic":
            deviation = moments(tally.scores, [count or _EMPTY for count in tally.counts])[1]
            gap = (expected_score(self.elo1) - expected_score(self.elo0)) / deviation
        drift, variance = llr / tally.games, gap**2 / tally.games_each
        if not variance:
            return None
        # The bound that it drifts towards is ahead, which keeps the exponents negative.
        behind, ahead = (llr - lower, upper - llr) if drift > 0 else (upper - llr, llr - lower)
        pull = 2 * abs(drift) / variance
        if pull < 1e-6:
            return math.ceil(behind * ahead / variance)
        arrives = math.expm1(-pull * behind) / math.expm1(-pull * (behind + ahead))
        return math.ceil((arrives * (behind + ahead) - behind) / abs(drift))

    def describe(self, llr: float) -> str:
        """Writes an LLR with its bounds and its model, without which it means nothing."""
        lower, upper = self.bounds
        hypotheses = f"{self.model} Elo {self.elo0:g} to {self.elo1:g}"
        return f"LLR {llr:.2f} ({lower:.2f}, {upper:.2f}), {hypotheses}"

    def _fit(self, tally: Tally, counts: Sequence[float], elo: float) -> list[float]:
        if self.model == "logistic":
            mean = expected_score(elo)
            return _fit_zero_mean([score - mean for score in tally.scores], counts)
        return _fit_lead(tally.scores, counts, elo / tally.nelo_per_deviation)


def _fit_lead(scores: Sequence[float], counts: Sequence[float], lead: float) -> list[float]:
    """Returns the likeliest counts whose mean is `lead` standard deviations above a half.

    The condition is not linear, so each step fits its tangent at the last step's deviation. The
    first deviation is that of wins and losses alone, which is the greatest that can satisfy it.
    """
    deviation = 0.5 / math.hypot(1, lead)
    for _ in range(_STEPS):
        mean = 0.5 + lead * deviation
        spreads = ((deviation + (score - mean) ** 2 / deviation) / 2 for score in scores)
        tangent = [a - 0.5 - lead * spread for a, spread in zip(scores, spreads, strict=True)]
        fitted = _fit_zero_mean(tangent, counts)
        last, deviation = deviation, moments(scores, fitted)[1]
        if abs(deviation - last) < 1e-9 * last:
            break
    return fitted


def _fit_zero_mean(values: Sequence[float], counts: Sequence[float]) -> list[float]:
    """Returns the likeliest expected counts under which the values have a mean of zero.

    The values must have both signs. Lagrange's method gives n / (1 - r + r w), where r is a value
    divided by the extreme value on the lighter side. The condition on w is concave, so Newton's
    steps fall straight to it from 1. The steps avoid a subtraction, which would lose the tiny w of
    a clean sweep.
    """
    heavy = sum(value * n for value, n in zip(values, counts, strict=True))
    extreme = min(values) if heavy > 0 else max(values)
    terms = [(n, value / extreme) for value, n in zip(values, counts, strict=True)]
    w = 1.0
    for _ in range(_STEPS):
        weights = [(n / (1 - r + r * w) ** 2, r) for n, r in terms]
        slope = sum(weight * r * (r - 1) for weight, r in weights)
        last, w = w, w * w * sum(weight * r * r for weight, r in weights) / slope
        if w > last * (1 - 1e-10):
            break
    return [n / (1 - r + r * w) for n, r in terms]
