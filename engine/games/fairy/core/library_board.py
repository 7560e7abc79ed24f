"""The board of a user's own variant. Each fact costs a call to the library, so facts are cached."""

from typing import Self

from turnwire.engine.games.fairy.core.board import VariantBoard, Verdict
from turnwire.engine.games.fairy.core.endings import claimable_verdict, final_verdict
from turnwire.engine.games.fairy.core.fen import read_fen
from turnwire.engine.games.fairy.core.line import KnownMoves, PositionLine
from turnwire.engine.games.fairy.core.queries import Queries
from turnwire.engine.games.fairy.core.variant_rules import VariantRules
from turnwire.engine.games.fairy.notation import from_library, to_library


class LibraryBoard(VariantBoard):
    def __init__(self, queries: Queries, rules: VariantRules, fen: str | None) -> None:
        self.start = queries.start
        if fen is not None:
            queries, fen = read_fen(queries, fen, rules.to_validate)
        self._queries, self._rules, self._line = queries, rules, PositionLine(fen or self.start)
        self.side, self.is_shuffled = int(self._line.last.key[-1] == "b"), queries.shuffled

    def copy(self) -> Self:
        twin = super().copy()
        twin._line = self._line.copy()
        return twin

    def fen(self) -> str:
        return self._line.last.fen

    def _moves(self) -> KnownMoves:
        here = self._line.last
        if here.moves is None:  # two passes running end some games
            listed = list(map(from_library, self._queries.legal(*self._line.since(2))))
            forbidden = self._rules.forbidden(self._queries, here.fen, listed)
            here.moves = KnownMoves([move for move in listed if move not in forbidden], forbidden)
        return here.moves

    def legal(self) -> list[str]:
        return self._moves().legal

    def forbidden(self) -> dict[str, str]:
        return self._moves().forbidden

    def onto_rook(self, move: str) -> str:
        return self._queries.onto_rook(self.fen(), move)

    def san(self, move: str) -> str:
        return self._queries.san(self.fen(), to_library(move))

    def push(self, move: str) -> None:
        move, (fen, moves) = to_library(move), self._line.since(1)
        self._line.push(move, self._queries.fen(fen, [*moves, move]))
        self.side ^= 1

    def pop(self) -> None:
        self._line.pop()
        self.side ^= 1

    def in_check(self) -> bool:
        return self._queries.in_check(self.fen())

    def lacks_material(self, side: int) -> bool:
        here = self._line.last
        if here.lacking is None:
            here.lacking = self._queries.lacks_material(here.fen)
        return here.lacking[side]

    def verdict(self) -> Verdict | None:
        judge = claimable_verdict if self.legal() else final_verdict
        return judge(self._queries, self._line)
