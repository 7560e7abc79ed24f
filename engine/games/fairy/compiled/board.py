"""The board of a built-in variant, on which a ply costs the same however long the game is."""

from functools import cache
from typing import Self

from turnwire.engine.games.fairy.compiled.fen_reader import read_setup, require_kings
from turnwire.engine.games.fairy.compiled.fen_writer import write_fen
from turnwire.engine.games.fairy.compiled.history import HistoryRules
from turnwire.engine.games.fairy.compiled.rulebook import Rulebook
from turnwire.engine.games.fairy.compiled.san_writer import write_san
from turnwire.engine.games.fairy.core.board import MATING_DROP, VariantBoard, Verdict
from turnwire.engine.games.fairy.core.fen import (
    LEFT_IN_CHECK,
    bad_fen,
    require_safe_king,
    well_formed,
)
from turnwire.engine.games.fairy.core.variant_rules import VariantRules
from turnwire.engine.games.fairy.kernels.position import LegalMoves, VariantPosition
from turnwire.engine.rules.families import ChessLike
from turnwire.protocol.errors import TurnwireError


class CompiledBoard(VariantBoard):
    _fen: str
    """The present FEN, once it has been asked for."""

    def __init__(self, rules: type[ChessLike], fen: str | None) -> None:
        self._history = HistoryRules.of(rules)
        book = self._book = self._history.book
        start = _start(book, rules.castles_onto_rook)
        moves = LegalMoves(start) if fen is None else _read(book, fen, rules)
        self._positions, self._stood = [moves.position], {moves.position.key: 1}
        """The game's positions, and how often each has stood."""
        self._move_limit = 2 * book.table["nMoveRule"]
        self._repetition_limit = book.table["nFoldRule"]
        self._judges_material = book.judges_material and not any(map(start.lacks_material, (0, 1)))
        self.start, self.is_shuffled = book.start, moves.position.setup().is_shuffled
        self._arrive(moves)

    def copy(self) -> Self:
        twin = super().copy()
        twin._positions, twin._stood = self._positions.copy(), self._stood.copy()
        return twin

    def fen(self) -> str:
        self._fen = self._fen or write_fen(self._book, self._last.setup())
        return self._fen

    def legal(self) -> list[str]:
        return self._moves.texts

    def allows(self, move: str) -> bool:
        return self._moves.allows(move)

    def forbidden(self) -> dict[str, str]:
        return dict.fromkeys(self._moves.mating_drops, MATING_DROP)

    def onto_rook(self, move: str) -> str:
        return self._moves.onto_rook(move)

    def san(self, move: str) -> str:
        return write_san(self._book, self._moves, move)

    def push(self, move: str) -> None:
        position = self._moves.play(move)
        moves = LegalMoves(position)
        if position.quiet <= 2:
            self._history.start_count(position)
        self._positions.append(position)
        self._stood[position.key] = self._stood.get(position.key, 0) + 1
        self._arrive(moves)

    def pop(self) -> None:
        key = self._positions.pop().key
        self._stood[key] -= 1
        if not self._stood[key]:
            del self._stood[key]
        self._arrive(LegalMoves(self._positions[-1]))

    def _arrive(self, moves: LegalMoves) -> None:
        self._last = last = moves.position
        self._moves, self.side = moves, last.side
        self._fen = ""
        if self._history.asks_library:
            self.verdict_is_slow = self._stood[last.key] >= self._repetition_limit

    def in_check(self) -> bool:
        return self._last.is_threatened(self.side)

    def lacks_material(self, side: int) -> bool:
        return self._judges_material and self._last.lacks_material(side)

    def verdict(self) -> Verdict | None:
        verdict = self._claimable_verdict() if self._moves.texts else self._final_verdict()
        if verdict and not verdict[0] and self._book.table.get("adjudicateFullBoard"):
            return self._lead(), verdict[1]
        return verdict

    def _final_verdict(self) -> Verdict:
        book, last = self._book, self._last
        if (value := last.goal_value()) is not None:
            return value, "goal"
        if self._was_mated_by_drop():
            return 1, "checkmate"
        if self.in_check():
            return self._history.mate_value(self._positions), "checkmate"
        by_count = -self._lead() if book.table.get("stalematePieceCount") else 1
        return book.value("stalemateValue") * by_count, "stalemate"

    def _claimable_verdict(self) -> Verdict | None:
        positions, last, history = self._positions, self._last, self._history
        limit = self._move_limit
        if 0 < limit <= last.clock and limit <= last.clock - history.uncounted_plies(positions):
            return 0, "fifty-moves" if last.clock == 100 else "move-count"
        if self._stood[last.key] >= self._repetition_limit:
            alike = [index for index, position in enumerate(positions) if position.key == last.key]
            return history.repetition_value(positions, alike[-self._repetition_limit]), "repetition"
        return history.own_ending(positions, self._moves)

    def _was_mated_by_drop(self) -> bool:
        """Tells whether a replay has made the drop that shogi forbids."""
        if "@" not in self._last.last_move:
            return False
        return self._last.last_move in LegalMoves(self._positions[-2]).mating_drops

    def _lead(self) -> int:
        """Returns 1 if the side to move has more pieces, -1 if it has fewer, and otherwise 0."""
        own, other = self._last.total(self.side), self._last.total(1 - self.side)
        return (own > other) - (own < other)


@cache
def _start(book: Rulebook, is_shuffled: bool) -> VariantPosition:
    return VariantPosition(book.tables, read_setup(book, book.start, is_shuffled))


def _read(book: Rulebook, text: str, rules: type[ChessLike]) -> LegalMoves:
    """Returns the moves of a FEN's position, or raises `bad-position` with the cause."""
    fen = well_formed(text, book.start)
    setup = read_setup(book, fen, rules.castles_onto_rook)
    require_kings(book, VariantRules.of(rules).to_validate(fen))
    position = VariantPosition(book.tables, setup)
    try:
        moves = LegalMoves(position)
    except TurnwireError as error:
        raise bad_fen(error.message) from None
    if position.is_threatened(1 - setup.side):
        if book.kings and not book.table.get("bikjangRule"):  # There, a general may pass in check.
            raise bad_fen(LEFT_IN_CHECK)
        require_safe_king(write_fen(book, setup), moves.texts)
    return moves
