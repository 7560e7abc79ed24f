"""The trait by which a variant adds to the library's rules, or corrects them."""

from collections.abc import Sequence

from turnwire.engine.games.fairy.core.queries import Queries
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.traits import Trait


class VariantRules(Trait):
    module = "rules"

    def to_fen(self, position: str) -> str:
        """Returns a position as a FEN, if it is in another notation of the game's own."""
        return position

    def to_validate(self, fen: str) -> str:
        """Returns the FEN to check in place of this one, if the game allows what others refuse."""
        return fen

    def forbidden(self, queries: Queries, fen: str, moves: Sequence[str]) -> dict[str, str]:
        """Returns those of the library's moves that are illegal, each with the rule against it."""
        return {}

    def name_ending(self, game: Game, value: int, reason: str) -> str:
        """Returns the game's own word for an ending that has this value for the side to move."""
        return reason
