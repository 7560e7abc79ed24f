"""Match statistics that agree with fastchess and fishtest. An undefined figure is None."""

from turnwire.clients.statistics.elo import Estimate, Tally, estimate
from turnwire.clients.statistics.ratings import Rating, ratings
from turnwire.clients.statistics.sprt import MODELS, Sprt

__all__ = ["MODELS", "Estimate", "Rating", "Sprt", "Tally", "estimate", "ratings"]
