"""The plots of a report's page. `templates/plots.html` draws them."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Series = list[tuple[int, float, float]]
"""Points, each with the number of games played, a value and the value's error."""


class RatingPlot(NamedTuple):
    """A dot and an error bar for each name, Elo and error."""

    ratings: Sequence[tuple[str, float, float]]


class SeriesPlot(NamedTuple):
    """A value by games played, as a line in a band as wide as its error."""

    title: str
    points: Series
    marks: Sequence[tuple[str, float]] = ()
    """The labels and values of horizontal lines."""
    from_zero: bool = True
    shows_title: bool = False


class Scale:
    """Maps the range of some values onto pixels, with a margin at both ends."""

    def __init__(self, values: Sequence[float], start: int, end: int, margin: float = 0.06) -> None:
        spare = (max(values) - min(values)) * margin if max(values) > min(values) else 1.0
        self._low, self._high = min(values) - spare, max(values) + spare
        self._start, self._end = start, end

    def __call__(self, value: float) -> float:
        share = (value - self._low) / (self._high - self._low)
        return round(self._start + share * (self._end - self._start), 1)

    def ticks(self, least_step: float = 0.0) -> list[float]:
        """Returns up to seven round values within the range."""
        rough = max((self._high - self._low) / 6, least_step)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        first, last = math.ceil(self._low / step), math.floor(self._high / step)
        return [step * count for count in range(first, last + 1)]


def extremes(points: Iterable[tuple[object, float, float]]) -> list[float]:
    """Returns both ends of every point's error bar."""
    return [value + sign * error for _, value, error in points for sign in (-1, 1)]
