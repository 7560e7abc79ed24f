"""The chances of a win, a draw and a loss that a score of our search stands for.

The two figures are fitted to the engine's games against itself by `bench/wdl_fit.py`.
"""

import math

EVEN_ODDS = 130
"""The score, in hundredths of a pawn, from which half of the games are won."""
SPREAD = 85
"""The further score that multiplies the odds of a win by e."""


def chances(
    score: float, even_odds: float = EVEN_ODDS, spread: float = SPREAD
) -> tuple[float, float, float]:
    """A win, a draw and a loss. One side's chance of losing is the other's of winning."""
    win, loss = ((1 + math.tanh((lead - even_odds) / spread / 2)) / 2 for lead in (score, -score))
    return win, max(1 - win - loss, 0.0), loss
