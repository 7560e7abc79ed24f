"""Turns a variant's table from `games.toml` into what the kernels and the board need."""

import re
from functools import cache

from turnwire.engine.games.fairy.compiled.behaviour import behaviour_of
from turnwire.engine.games.fairy.compiled.geometry import BoardGeometry
from turnwire.engine.games.fairy.compiled.reaches import Struct, reaches_of
from turnwire.engine.games.fairy.compiled.side_rules import SideRules
from turnwire.engine.games.fairy.kernels.spelling import SQUARES
from turnwire.engine.games.fairy.kernels.tables import VariantTables
from turnwire.engine.games.fairy.kernels.values import WALL_PIECE, piece_number
from turnwire.engine.games.fairy.notation import WALL, read_layout
from turnwire.engine.games.fairy.presentation import presentation_of
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.presentation import Table

_VALUES = {"win": 1, "draw": 0, "loss": -1, "none": -1}
"""What each word of a table is worth to the side to move."""
_NO_EXTINCTION = 2
_COPIED = """
    extinctionPieceCount extinctionOpponentPieceCount extinctionClaim extinctionPseudoRoyal
    dupleCheck checking checkCounting flyingGeneral bikjangRule makpongRule flagMove flagPieceSafe
    mustCapture mustDrop pieceDrops freeDrops dropPromoted dropOppositeColoredBishop
    castlingDroppedPiece capturesToHand mandatoryPawnPromotion mandatoryPiecePromotion
    piecePromotionOnCapture sittuyinPromotion seirawanGating cambodianMoves blastOnCapture
    passOnStalemate adjudicateFullBoard
"""
"""The keys that the kernels take as they are."""


class Rulebook:
    """The rules of one built-in variant. It never changes, so games on any thread may share it."""

    def __init__(self, table: Table) -> None:
        self.table, self.start = table, str(table["startFen"])
        self.board, self.tables = BoardGeometry(self.start), VariantTables()
        sides = [SideRules(table, self.board, side) for side in (0, 1)]
        self.texts = {WALL_PIECE: WALL} | self._add_pieces(sides[0]) | self._add_pieces(sides[1])
        """How a FEN writes each piece, by its number."""
        named = table.get("sanLetters", {})
        self.letters: dict[int, str] = {
            piece: named.get(text, text.strip("+~")) for piece, text in self.texts.items()
        }
        """How SAN writes each of White's pieces."""
        self.numbers = self._numbers()
        """The number of each piece by its text in a FEN, which may also be its letter in SAN."""
        self.pawns = {side.number(pawn) for side in sides for pawn in side.pawns}
        self.chess_pawns = {side.number("P") for side in sides if side.is_chess_pawn("P")}
        self.kings = "Kk" if sides[0].is_king("K") else ""
        self.hand_order = [
            piece_number(letter) + side for side in (0, 1) for letter in table.get("handOrder", "")
        ]
        back = table.get("castlingRank", 1) - 1
        self.back_ranks = [back, len(self.board.rows) - 1 - back]
        self.usual_castlings = self._usual_castlings()
        """The square of each rook that castles in an unshuffled game, and that of its king."""
        self.tables.set_switches(self._switches(sides), self.board.squares)

    def value(self, key: str) -> int:
        return _VALUES[self.table[key]]

    @property
    def judges_material(self) -> bool:
        """Whether a lack of pieces can be what keeps a side from winning."""
        table = self.table
        can_die_out = "extinctionValue" in table and not table.get("extinctionPseudoRoyal")
        return not (table.get("capturesToHand") or can_die_out or self.value("nFoldValue"))

    def _add_pieces(self, side: SideRules) -> dict[int, str]:
        """Adds a side's pieces to the kernels' tables, and returns their texts by number."""
        for piece in side.movements:
            reaches = reaches_of(side, piece, self.tables.zone)
            behaviour = behaviour_of(side, piece, reaches, self.tables.zone)
            self.tables.add_piece(side.number(piece), behaviour, reaches)
        return {side.number(p): p.lower() if side.side else p for p in side.movements}

    def _numbers(self) -> dict[str, int]:
        numbers = {text: piece for piece, text in self.texts.items()}
        for text, letter in self.table.get("sanLetters", {}).items():
            if text in numbers:
                numbers = {letter: numbers[text], letter.lower(): numbers[text.lower()]} | numbers
        return numbers

    def _usual_castlings(self) -> dict[int, int]:
        """Returns the castlings of the start. If that has no king or rook, chess's are taken."""
        castlings: dict[int, int] = {}
        start = read_layout(self.start).pieces
        for rank in self.back_ranks:
            cells = [f"{file}{rank + 1}" for file in self.board.columns]
            kings, rooks = (
                [cell for cell in cells if start.get(cell, "-").lower() in letters]
                for letters in ("k", self.table["castlingRookPieces"])
            )
            king = kings[0] if len(kings) == 1 else cells[len(cells) // 2]
            rooks = rooks or cells
            castlings |= {SQUARES[rook]: SQUARES[king] for rook in (rooks[0], rooks[-1])}
        return castlings

    def _switches(self, sides: list[SideRules]) -> Struct:
        table, zone, walls = self.table, self.tables.zone, self.table.get("wallingRule")
        files = table.get("castlingKingsideFile", "g"), table.get("castlingQueensideFile", "c")
        has_odd_wins = any(map(table.get, ("checkCounting", "makpongRule", "drawless")))
        copied = {
            re.sub("([A-Z])", r"_\1", key).lower(): table.get(key, 0) for key in _COPIED.split()
        }
        return copied | {
            "files": len(self.board.columns),
            "ranks": len(self.board.rows),
            "castling_ranks": self.back_ranks,
            "castling_files": [SQUARES[f"{file}1"] for file in files],
            "en_passant_zones": [zone(side.region("enPassantRegion", "*")) for side in sides],
            "wall_zone": zone(self.board.everywhere - sides[0].region("noWalls")) if walls else 0,
            "opening_zone": zone(sides[0].region("enclosingDropStart")),
            "extinction_value": _VALUES.get(table.get("extinctionValue", ""), _NO_EXTINCTION),
            "extinction_of_all": table.get("extinctionPieceTypes", "*") == "*",
            "has_flags": "flagPiece" in table,
            "may_pass": table.get("pass", False),
            "wall_is_duck": walls == "duck",
            "wall_is_arrow": walls == "arrow",
            "wall_is_trail": walls == "past",
            "flips_neighbours": table.get("enclosingDrop") == "ataxx",
            "flips_enclosed": table.get("enclosingDrop") == "reversi",
            "minor_pieces_can_win": bool(has_odd_wins or self.value("stalemateValue")),
        }


@cache
def rulebook_of(rules: type[Game]) -> Rulebook:
    return Rulebook(presentation_of(rules).table)
