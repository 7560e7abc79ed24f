"""The endings of janggi."""

from turnwire.engine.games.fairy.core.variant_rules import VariantRules
from turnwire.engine.games.fairy.notation import read_move
from turnwire.engine.rules.game import Game


class JanggiRules(VariantRules):
    def name_ending(self, game: Game, value: int, reason: str) -> str:
        """Tells two passes from bikjang, in which the generals are left facing each other."""
        if reason != "goal":
            return reason
        passes = [read_move(ply.move).is_pass for ply in game.history[-2:]]
        return "passes" if passes == [True, True] else "bikjang"
