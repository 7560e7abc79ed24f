"""One player's results against another, and the difference in strength that they show."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from turnwire.protocol.errors import Code, TurnwireError

Z95 = 1.959963984540054
"""The number of standard deviations on each side of a 95% interval."""
ELO_PER_LOGIT = 400 / math.log(10)
MAX_COUNT = 10**30


@dataclass(frozen=True)
class Tally:
    """How often each score occurred in games, or in pairs of games, from the worst to the best."""

    counts: tuple[int, ...]

    def __post_init__(self) -> None:
        if len(self.counts) not in (3, 5):
            raise TurnwireError(Code.BAD_ARGUMENT, "games have three counts, and pairs five")
        if not all(0 <= count <= MAX_COUNT for count in self.counts):
            raise TurnwireError(Code.BAD_ARGUMENT, f"a count must be from 0 to {MAX_COUNT:.0e}")

    @classmethod
    def of_games(cls, wins: int, draws: int, losses: int) -> Self:
        return cls((losses, draws, wins))

    @classmethod
    def of_pairs(cls, counts: Sequence[int]) -> Self:
        """Makes a tally from the numbers of pairs that scored 0, 0.5, 1, 1.5 and 2."""
        return cls(tuple(counts))

    @property
    def scores(self) -> list[float]:
        """The mean score per game that each count stands for."""
        return [index / (len(self.counts) - 1) for index in range(len(self.counts))]

    @property
    def games_each(self) -> int:
        """The number of games in each counted result: 1, or 2 for pairs."""
        return len(self.counts) // 2

    @property
    def games(self) -> int:
        return sum(self.counts) * self.games_each

    @property
    def nelo_per_deviation(self) -> float:
        """Normalized Elo for a mean score that is one standard deviation above a half."""
        return 2 * ELO_PER_LOGIT / math.sqrt(self.games_each)


class Estimate(NamedTuple):
    """A difference in strength. Each error is half the width of the 95% interval."""

    elo: float | None = None
    elo_error95: float | None = None
    los: float | None = None
    """The likelihood of superiority, from 0 to 1."""
    nelo: float | None = None
    nelo_error95: float | None = None


def estimate(tally: Tally) -> Estimate:
    if not tally.games:
        return Estimate()
    mean, deviation = moments(tally.scores, tally.counts)
    root = math.sqrt(sum(tally.counts))
    margin = Z95 * deviation / root
    low, high = _elo(mean - margin), _elo(mean + margin)
    error = None if low is None or high is None else (high - low) / 2
    if not deviation:
        return Estimate(_elo(mean), None, None if mean == 0.5 else _capped(mean > 0.5, tally))
    lead = (mean - 0.5) / deviation
    los = _capped(math.erfc(-lead * root / math.sqrt(2)) / 2, tally)
    scale = tally.nelo_per_deviation
    return Estimate(_elo(mean), error, los, lead * scale, Z95 * scale / root)


def percentage(los: float, places: int = 1) -> str:
    """Writes a likelihood as a percentage, which is never rounded to 0% or 100%."""
    least = 10 ** -(places + 2)
    sign = "<" if los < least else ">" if los > 1 - least else ""
    return f"{sign}{min(max(los, least), 1 - least):.{places}%}"


def expected_score(elo: float) -> float:
    return (1 + math.tanh(elo / ELO_PER_LOGIT / 2)) / 2


def moments(scores: Sequence[float], weights: Sequence[float]) -> tuple[float, float]:
    """Returns the weighted mean and standard deviation."""
    total = sum(weights)
    shares = [(score, weight / total) for score, weight in zip(scores, weights, strict=True)]
    mean = sum(score * share for score, share in shares)
    return mean, math.sqrt(sum((score - mean) ** 2 * share for score, share in shares))


def _capped(los: float, tally: Tally) -> float:
    """Limits a likelihood of superiority to what so few results can show.

    A few similar results have little spread, but prove little. The limit is the confidence that a
    coin is biased, if it fell the same way once for each result that was not level.
    """
    doubt = 0.5 ** min(sum(tally.counts) - tally.counts[tally.games_each] + 1, 1000)
    return float(min(max(los, doubt), 1 - doubt))


def _elo(score: float) -> float | None:
    return ELO_PER_LOGIT * math.log(score / (1 - score)) if 0 < score < 1 else None
