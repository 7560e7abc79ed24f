"""The trait for the rules of a built-in variant that look back over the game."""

from collections.abc import Sequence
from typing import ClassVar

from turnwire.engine.games.fairy.compiled.rulebook import rulebook_of
from turnwire.engine.games.fairy.core.board import Verdict
from turnwire.engine.games.fairy.kernels.position import LegalMoves, VariantPosition
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.traits import Trait

Positions = Sequence[VariantPosition]
"""A game's positions, up to the present one. A value is 1 if the side to move in that has won."""


class HistoryRules(Trait):
    module = "history"
    asks_library: ClassVar[bool] = False
    """Whether `repetition_value` may have to wait for pyffish."""

    def __init__(self, rules: type[Game]) -> None:
        super().__init__(rules)
        self.book = rulebook_of(rules)

    def start_count(self, position: VariantPosition) -> None:
        """Sets the count of a new position, within two plies of a change in the material."""

    def own_ending(self, positions: Positions, moves: LegalMoves) -> Verdict | None:
        """Returns an ending of the game's own, in a position that has legal moves."""
        return None

    def mate_value(self, positions: Positions) -> int:
        return self.book.value("checkmateValue")

    def uncounted_plies(self, positions: Positions) -> int:
        """Returns how many plies of the clock do not count towards the limit of moves."""
        return 0

    def repetition_value(self, positions: Positions, first: int) -> int:
        """Judges a repetition. `first` is the index of the earliest position that is part of it."""
        if (value := self.perpetual_check_value(positions, first)) is not None:
            return value
        is_reversed = self.book.table.get("nFoldValueAbsolute") and positions[-1].side
        return self.book.value("nFoldValue") * (-1 if is_reversed else 1)

    def perpetual_check_value(self, positions: Positions, first: int) -> int | None:
        """Returns a loss for a side that has checked throughout, or a draw if both have."""
        is_checked, has_checked = (
            all(position.in_check for position in positions[first + offset :: 2])
            for offset in (0, 1)
        )
        if self.book.table.get("perpetualCheckIllegal") and (is_checked or has_checked):
            return is_checked - has_checked
        return None
