"""The counts within which mate must come, in makruk and its relatives."""

from typing import NamedTuple

from turnwire.engine.games.fairy.compiled.history import HistoryRules, Positions
from turnwire.engine.games.fairy.core.board import Verdict
from turnwire.engine.games.fairy.kernels.position import LegalMoves, VariantPosition
from turnwire.engine.games.fairy.kernels.values import piece_number
from turnwire.engine.games.fairy.notation import read_move
from turnwire.engine.rules.game import Game

_PAWN = piece_number("P")


class _Limits(NamedTuple):
    """The moves within which mate must come, or 0 where there is no count."""

    usual: int
    """Against a king that has other pieces, and against a bare one if nothing below applies."""
    against_bare_king: tuple[tuple[str, int, int], ...]
    """A piece, how many of it the stronger side must have, and the limit. `S` is the khon."""


_LIMITS = {
    "makruk": _Limits(64, (("R", 2, 8), ("R", 1, 16), ("S", 2, 22), ("N", 2, 32), ("S", 1, 44))),
    "cambodian": _Limits(63, (("R", 2, 7), ("R", 1, 15), ("S", 2, 21), ("N", 2, 31), ("S", 1, 43))),
    "asean": _Limits(0, (("R", 1, 16), ("S", 1, 44), ("B", 1, 44), ("N", 1, 64))),
}
_FEW_PIECES = 3
"""In Cambodian chess, a side with no more than these may count, even while there are pawns."""


class MakrukHistory(HistoryRules):
    def __init__(self, rules: type[Game]) -> None:
        super().__init__(rules)
        self._rule = self.book.table["countingRule"]
        self._may_decline_promotion = self.book.table.get("sittuyinPromotion")

    def start_count(self, position: VariantPosition) -> None:
        """Starts the count for the side to move, and starts it again once a king is bare."""
        side = position.side
        has_taken_last_pawn = position.captured & ~1 == _PAWN and not _has_pawns(position)
        if self._rule != "asean" and has_taken_last_pawn and position.total(1 - side) == 1:
            self._count(position, 1 - side)
        has_changed = not position.quiet and "@" not in position.last_move
        if not position.count_limit or (has_changed and position.total(side) == 1):
            self._count(position, side)

    def _count(self, position: VariantPosition, side: int) -> None:
        """Starts a side's count, if it has one. A bare king's begins at the number of pieces."""
        if limit := self._limit(position, side):
            position.count_limit, position.count_plies = 2 * limit, 0
            if self._rule != "asean" and position.total(side) == 1:
                pieces = position.total(0) + position.total(1)
                position.count_plies = 2 * pieces - (side != position.side)

    def _limit(self, position: VariantPosition, side: int) -> int:
        own, limits = position.total(side), _LIMITS[self._rule]
        if self._rule == "cambodian" and own > 1:
            return limits.usual if own <= _FEW_PIECES and position.total(1 - side) > 1 else 0
        if _has_pawns(position) or position.total(1 - side) == 1:
            return 0
        for letter, needed, limit in limits.against_bare_king if own == 1 else ():
            if position.count(piece_number(letter) + 1 - side) >= needed:
                return limit
        return limits.usual

    def own_ending(self, positions: Positions, moves: LegalMoves) -> Verdict | None:
        """Finds a count that has run out, and sittuyin's stalemate with only a promotion left."""
        last = positions[-1]
        if last.count_plies > last.count_limit:
            return 0, "move-count"
        if not self._may_decline_promotion or last.total(last.side) != 2 or last.in_check:
            return None
        return (0, "stalemate") if all(read_move(move).suffix for move in moves.texts) else None


def _has_pawns(position: VariantPosition) -> bool:
    return bool(position.count(_PAWN) or position.count(_PAWN + 1))
