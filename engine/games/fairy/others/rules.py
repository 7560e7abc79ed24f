"""The endings that have names of their own."""

from turnwire.engine.games.fairy.core.variant_rules import VariantRules
from turnwire.engine.rules.game import Game


class ShatarRules(VariantRules):
    @classmethod
    def suits(cls, rules: type[Game]) -> bool:
        return rules.name == "fairy:shatar"

    def name_ending(self, game: Game, value: int, reason: str) -> str:
        """Names a bare king, a mate after no check by a strong piece, and a mate by a knight."""
        if reason == "checkmate" and value >= 0:
            return "illegal" if value else "niol"
        return "robado" if reason == "goal" else reason
