"""Converts a score to the chances of a win, a draw and a loss.

`bench/wdl_fit.py` fits the two constants to the engine's games against itself.
"""

import math

EVEN_ODDS = 130
"""The score, in centipawns, at which half of the games are won."""
SPREAD = 85
"""Each increase of the score by this much multiplies the odds of a win by e."""


def win_draw_loss(
    score: float, even_odds: float = EVEN_ODDS, spread: float = SPREAD
) -> tuple[float, float, float]:
    """Returns the chances of a win, a draw and a loss. The model is the same for both sides."""
    win, loss = ((1 + math.tanh((lead - even_odds) / spread / 2)) / 2 for lead in (score, -score))
    return win, max(1 - win - loss, 0.0), loss
