"""The endings of makruk and its relatives."""

from turnwire.engine.games.fairy.core.line import KnownPosition
from turnwire.engine.games.fairy.core.variant_rules import VariantRules
from turnwire.engine.rules.game import Game


class MakrukRules(VariantRules):
    def name_ending(self, game: Game, value: int, reason: str) -> str:
        """Names sittuyin's stalemate, in which a pawn could still promote, but need not."""
        last = KnownPosition(game.position())
        is_limit = last.is_counting or last.clock >= 100
        return "stalemate" if reason == "move-count" and not is_limit else reason
