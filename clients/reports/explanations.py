"""The sentences that explain a report's figures to a reader who does not know them."""

from collections.abc import Mapping

from turnwire.clients.reports.sides import SideNamer
from turnwire.engine.ratings import Sprt
from turnwire.protocol.words import write_word

ELO = "Elo measures strength: a lead of 100 is worth about 64% of the points, and one of 200, 76%."
BARS = (
    "After +/- comes the error bar, within which the true figure lies 19 times in 20. "
    "A dash, or no bar, marks what the games cannot yet tell."
)
POINTS = "W, D and L are games won, drawn and lost. A win is a point, and a draw half of one."
FORFEITS = "A forfeit is a game thrown away: on time, by an illegal move, a refusal or a crash."
PAIRS = (
    "A pair is one opening, played with each colour. The five counts are the pairs in which "
    "the first player scored 0, 0.5, 1, 1.5 and 2."
)
NELO = "nElo is the lead divided by the spread of the results, so that draws do not shrink it."
LOS = "LOS, the likelihood of superiority, is the chance that the first player is the stronger."
SOLVING = "Turns and seconds are added up over the levels that were solved."


def sprt(test: Sprt, first: str) -> str:
    return (
        f"The SPRT weighs H0, that {first} leads by {test.elo0:g} {test.model} Elo, "
        f"against H1, that it leads by {test.elo1:g}. The LLR is the evidence so far: at its upper "
        f"bound H1 is accepted, and at its lower, H0. It accepts a false H1 {100 * test.alpha:g}% "
        f"of the time, and a false H0 {100 * test.beta:g}%."
    )


def colour_scores(points: Mapping[str, float], side: SideNamer) -> str:
    total = sum(points.values()) or 1
    shares = (f"{side(c)} scored {write_word(n)} ({n / total:.1%})" for c, n in points.items())
    return ", and ".join(shares).capitalize() + "."
