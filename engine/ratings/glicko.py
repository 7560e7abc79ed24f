"""Glicko-2, with the symbols of Mark Glickman's "Example of the Glicko-2 system".

The paper rates batches of games. If games are rated one at a time, and the deviation is widened for
each, the volatility feeds on itself and ratings run away. So we do as lichess does: only time
widens a deviation, and every figure has bounds. The lowest and highest rating, the least deviation,
the highest volatility and the periods in a day are those of lichess-org/lila, in
`modules/rating/src/main/Glicko.scala`.
"""

from collections.abc import Iterable, Sequence
from math import exp, hypot, log, pi, sqrt
from typing import NamedTuple

FIRST_RATING = 1500.0
UNKNOWN_DEVIATION = 350.0
PROVISIONAL_DEVIATION = 110.0
PERIODS_A_DAY = 0.21436
"""At the usual volatility, a year without a game takes a deviation from 60 to 110."""
_RATINGS = 400.0, 4000.0
_DEVIATIONS = 45.0, UNKNOWN_DEVIATION
_VOLATILITIES = 0.04, 0.1
_SCALE, _TAU, _TOLERANCE = 173.7178, 0.5, 1e-6

Bounds = tuple[float, float]


class Glicko(NamedTuple):
    rating: float = FIRST_RATING
    deviation: float = UNKNOWN_DEVIATION
    volatility: float = 0.06

    @property
    def provisional(self) -> bool:
        return self.deviation > PROVISIONAL_DEVIATION

    def rested(self, periods: float) -> "Glicko":
        """Returns the rating after some rating periods have passed. This is the paper's step 6."""
        drift = self.volatility * _SCALE * sqrt(max(periods, 0.0))
        deviation = min(hypot(self.deviation, drift), UNKNOWN_DEVIATION)
        return Glicko(self.rating, deviation, self.volatility)

    def after(self, games: Sequence[tuple["Glicko", float]], bounds: Bounds = _RATINGS) -> "Glicko":
        """Returns the rating after `games`, each an opponent and a score. No time passes."""
        if not games:
            return self
        phi, information, surprise = self.deviation / _SCALE, 0.0, 0.0
        for opponent, score in games:
            g = 1 / sqrt(1 + 3 * (opponent.deviation / _SCALE / pi) ** 2)
            lead = g * (self.rating - opponent.rating) / _SCALE
            expected = 1 / (1 + exp(-_clamp(lead, (-20, 20))))
            information += g * g * expected * (1 - expected)
            surprise += g * (score - expected)
        sigma = _volatility(self.volatility, phi, 1 / information, surprise / information)
        phi = 1 / sqrt(1 / (phi * phi) + information)
        return Glicko(
            _clamp(self.rating + _SCALE * phi * phi * surprise, bounds),
            _clamp(phi * _SCALE, _DEVIATIONS),
            _clamp(sigma, _VOLATILITIES),
        )


def bounds_around(anchors: Iterable[float]) -> Bounds:
    """Returns the lowest and highest rating, widened to give each anchor as much room as 1500."""
    shifts = [0.0, *(anchor - FIRST_RATING for anchor in anchors)]
    return _RATINGS[0] + min(shifts), _RATINGS[1] + max(shifts)


def _clamp(value: float, bounds: Bounds) -> float:
    return min(max(value, bounds[0]), bounds[1])


def _volatility(sigma: float, phi: float, v: float, delta: float) -> float:
    """Returns the new volatility by the paper's step 5, which uses the Illinois algorithm."""
    start, spread = log(sigma * sigma), phi * phi + v

    def f(x: float) -> float:
        pull = exp(x) * (delta * delta - spread - exp(x)) / (2 * (spread + exp(x)) ** 2)
        return pull - (x - start) / _TAU**2

    a, b = start, start - _TAU
    if delta * delta > spread:
        b = log(delta * delta - spread)
    else:
        while f(b) < 0:
            b -= _TAU
    f_a, f_b = f(a), f(b)
    while abs(b - a) > _TOLERANCE:
        c = a + (a - b) * f_a / (f_b - f_a)
        f_c = f(c)
        a, f_a = (b, f_b) if f_c * f_b <= 0 else (a, f_a / 2)
        b, f_b = c, f_c
    return exp(a / 2)
