"""Reads a variant's table as it applies to one side. A piece is its text in a FEN, as White's."""

from turnwire.engine.games.fairy.compiled.geometry import BoardGeometry, Region
from turnwire.engine.games.fairy.guide.betza import read_betza
from turnwire.engine.games.fairy.guide.definition import pieces_of
from turnwire.engine.games.fairy.kernels.values import piece_number
from turnwire.engine.rules.presentation import Table

CHESS_PAWNS = {read_betza(betza) for betza in ("fmWfceFifmnD", "fmWfceF", "fmWfcF")}


class SideRules:
    def __init__(self, table: Table, board: BoardGeometry, side: int) -> None:
        self.table, self.board, self.side = table, board, side
        self.movements = {letter: kind.movements for letter, kind in pieces_of(table).items()}
        self.pawns = [letter for letter in table["pawnTypes"].upper() if letter in self.movements]
        self.promotions = self._promotions() if self.pawns else []
        if table.get("capturesToHand") and not table.get("dropLoop"):
            self.movements |= {f"{letter}~": self.movements[letter] for letter in self.promotions}

    def _promotions(self) -> list[str]:
        """Returns what a pawn may become, which is usually any other piece but the king."""
        keys = (f"promotionPieceTypes{('White', 'Black')[self.side]}", "promotionPieceTypes")
        if listed := next(filter(None, map(self.table.get, keys)), None):
            return list(listed.upper())
        return [
            piece for piece in self.movements if piece.isalpha() and piece not in ("K", *self.pawns)
        ]

    def number(self, piece: str) -> int:
        return piece_number(piece) + self.side

    def lists(self, key: str, piece: str) -> bool:
        """Tells whether a key of the table has a piece among its letters."""
        return len(piece) == 1 and piece in self.table.get(key, "").upper()

    def is_king(self, piece: str) -> bool:
        """Tells whether a piece is a true king, of which a side has one and never loses it."""
        return bool(piece == self.table["royal"]) and not self.lists("extinctionPieceTypes", piece)

    def is_chess_pawn(self, piece: str) -> bool:
        return piece in self.pawns and self.movements[piece] in CHESS_PAWNS

    def region(self, key: str, usual: str = "") -> Region:
        """Returns this side's region. Unless the table gives Black's, it is White's mirrored."""
        if self.side and f"{key}Black" in self.table:
            return self.board.region(self.table[f"{key}Black"])
        if key in self.table:
            return self.board.region(self.table[key])
        return self.board.region(self.table.get(f"{key}White", usual), self.side)

    def range_of(self, piece: str, side: int) -> Region:
        """Returns the squares that a piece of either side may enter."""
        cells = self.table.get("ranges", {}).get(piece, "*")
        if piece in self.pawns:
            cells = self.table.get("mobilityRegionWhitePawn", cells)
        return self.board.region(cells, side)
