"""Reads the field of a FEN that has the rights to castle, and the gates."""

from turnwire.engine.games.fairy.compiled.rulebook import Rulebook
from turnwire.engine.games.fairy.core.fen import bad_fen
from turnwire.engine.games.fairy.kernels.spelling import CELL_NAMES, SQUARES

_SIDES = ("White", "Black")


class CastlingRights:
    """`K` and `Q` name the outermost rooks. Any other letter is the file of a rook or of a gate."""

    def __init__(
        self, book: Rulebook, pieces: dict[int, int], hands: dict[int, int], field: str
    ) -> None:
        self._book, self._table, self._pieces, self._field = book, book.table, pieces, field
        self.castlings: dict[int, int] = {}
        self.gates = [0, 0]
        for side, is_own in enumerate((str.isupper, str.islower)):
            can_gate = self._table.get("capturesToHand") or any(p & 1 == side for p in hands)
            has_gates = self._table.get("cambodianMoves") or (
                self._table.get("seirawanGating") and can_gate
            )
            letters = "".join(filter(is_own, field)).lower()
            if has_gates:
                self._read_gates(side, letters)
            elif self._table["castling"]:
                self._read_castlings(side, letters)

    def is_shuffled(self) -> bool:
        """Tells whether a king or a rook may castle from a square that is not its usual one.

        `KQkq` could also be a mistake after a king's move, so it needs both sides set up alike.
        """
        if self.castlings.items() <= self._book.usual_castlings.items():
            return False
        white, black = ([*self._back_rank(side).values()] for side in (0, 1))
        if not self._field.strip("KQkq") and white != [text.swapcase() for text in black]:
            raise bad_fen("a king or a rook has moved, so it has no right to castle")
        return True

    def _back_rank(self, side: int) -> dict[int, str]:
        """Returns what stands on each square of the rank on which a side castles."""
        row = str(self._book.back_ranks[side] + 1)
        squares = (SQUARES[file + row] for file in self._book.board.columns)
        return {at: self._book.texts.get(self._pieces.get(at, 0), "") for at in squares}

    def _own(self, side: int, letters: str) -> list[int]:
        """Returns the squares of the back rank on which a side has one of these pieces."""
        wanted = {*(letters.lower() if side else letters.upper())}
        return [at for at, text in self._back_rank(side).items() if text.strip("~") in wanted]

    def _read_castlings(self, side: int, letters: str) -> None:
        kings, rooks = self._own(side, "k"), self._own(side, self._table["castlingRookPieces"])
        usual = [king for king in kings if king in self._book.usual_castlings.values()]
        for letter in letters:
            if not kings:
                raise bad_fen(f"{_SIDES[side]} has no king on the back rank, so cannot castle")
            king = (usual or kings)[0]
            if not (named := self._rooks_named(letter, king, rooks)):
                raise bad_fen(f"{_SIDES[side]} has no rook for the right to castle {letter}")
            wing = {r for r in self.castlings if r in rooks and (r < king) == (named[0] < king)}
            self.castlings = {r: k for r, k in self.castlings.items() if r not in wing}
            self.castlings[named[0]] = king

    def _rooks_named(self, letter: str, king: int, rooks: list[int]) -> list[int]:
        """Returns the rooks that a letter may mean, with the likeliest first."""
        if letter not in "kq":
            return [rook for rook in rooks if CELL_NAMES[rook][0] == letter]
        wing = [rook for rook in rooks if (rook < king) == (letter == "q")]
        return sorted(wing, key=lambda r: (r not in self._book.usual_castlings, -abs(r - king)))

    def _read_gates(self, side: int, letters: str) -> None:
        """Opens the gates. A king and a rook that both stand on one may castle."""
        rank = self._back_rank(side)
        gates = {at for at in rank if CELL_NAMES[at][0] in letters.replace("k", "")}
        gates = {at for at in gates if self._pieces.get(at, 1) > 1 and self._pieces[at] & 1 == side}
        if self._table["castling"]:
            named = "".join(letter for letter in letters if letter in "kq")
            if not named and gates.intersection(self._own(side, "k")):
                rooks = gates.intersection(self._own(side, self._table["castlingRookPieces"]))
                named = "".join(CELL_NAMES[rook][0] for rook in sorted(rooks))
            self._read_castlings(side, named)
            gates |= {at for pair in self.castlings.items() for at in pair if at in rank}
        self.gates[side] = sum(1 << bit for bit, at in enumerate(rank) if at in gates)
