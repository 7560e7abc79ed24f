"""Describes each of a variant's pieces for the kernels."""

from collections.abc import Iterator
from typing import Any

from turnwire.engine.games.fairy.compiled.geometry import BoardGeometry, Region
from turnwire.engine.games.fairy.guide.betza import BetzaMove, read_betza
from turnwire.engine.games.fairy.guide.definition import pieces_of
from turnwire.engine.games.fairy.kernels.tables import VariantTables
from turnwire.engine.games.fairy.kernels.values import piece_number
from turnwire.engine.rules.presentation import Table

_LONGEST_PATH = 10
_NO_LIMIT = 255


def _movements(*betzas: str) -> set[tuple[BetzaMove, ...]]:
    return set(map(read_betza, betzas))


_CHESS_PAWNS = _movements("fmWfceFifmnD", "fmWfcF", "fmWfceF")
_COLOUR_BOUND = _movements("B", "F", "A", "FA", "nA")
_MINOR = _CHESS_PAWNS | _COLOUR_BOUND | _movements(
    *("N", "W", "BW", "RNF", "mNcB", "mBcN", "mNcR", "mRcN", "fW", "fR", "fN", "cW", "fmWfF", ""),
    *("mRcpR", "pR", "fsW", "nN", "nZ", "RcpRnN"),
)  # fmt: skip
"""The pieces that Fairy-Stockfish does not expect to mate alone. `WinningMaterial` corrects it."""
_ON_DIAGONALS = {read_betza(straight): read_betza(slanting) for straight, slanting in {
    "W": "F", "R": "F2", "pR": "pB", "fsW": "fF",
}.items()}  # fmt: skip
"""What each of janggi's pieces may also do on the diagonals of a palace."""
_FIRST_MOVES = {"K": "mfsN", "M": "mfD"}
"""The leaps that Cambodian chess allows an unmoved piece."""


class PieceTables:
    """Adds the pieces of one side to a variant's tables."""

    def __init__(
        self, table: Table, board: BoardGeometry, tables: VariantTables, side: int
    ) -> None:
        self._table, self._board, self._tables, self._side = table, board, tables, side
        self._movements = {letter: kind.movements for letter, kind in pieces_of(table).items()}
        self._pawns = table["pawnTypes"].upper()
        plain = (letter for letter in self._movements if letter not in f"K{self._pawns}")
        usual = "".join(letter for letter in plain if letter[0] != "+") if self._pawns else ""
        self._promotions = self._own("promotionPieceTypes", usual).upper()
        if table.get("capturesToHand") and not table.get("dropLoop"):
            self._movements |= {f"{c}~": self._movements[c] for c in self._promotions}

    def add_all(self) -> dict[int, str]:
        """Returns the text of each piece in a FEN, by its number."""
        for letter in self._movements:
            reaches = sorted(self._reaches(letter), key=lambda reach: reach["delta"])
            self._tables.add_piece(self._number(letter), self._behaviour(letter, reaches), reaches)
        return {self._number(c): c.lower() if self._side else c for c in self._movements}

    def pawns(self) -> dict[int, bool]:
        """Returns the number of each pawn, and whether it is that of chess."""
        letters = (letter for letter in self._pawns if letter in self._movements)
        return {self._number(c): self._movements[c] in _CHESS_PAWNS for c in letters}

    def is_king(self, letter: str) -> bool:
        """Tells whether a piece is a true king, of which a side has one and never loses it."""
        return bool(letter == self._table["royal"]) and not self._is(letter, "extinctionPieceTypes")

    def region(self, key: str, usual: str = "") -> Region:
        """Returns this side's region. Unless Black's is given, it is White's mirrored."""
        if cells := self._table.get(f"{key}Black" if self._side else "") or self._table.get(key):
            return self._board.region(cells)
        return self._board.region(self._table.get(f"{key}White", usual), self._side)

    def _own(self, key: str, usual: str) -> str:
        return str(
            self._table.get(key + ("White", "Black")[self._side], self._table.get(key, usual))
        )

    def _number(self, letter: str) -> int:
        return piece_number(letter) + self._side

    def _is(self, letter: str, key: str) -> bool:
        """Tells whether a key of the table lists a piece."""
        return len(letter) == 1 and letter in self._table.get(key, "").upper()

    def _range(self, letter: str, side: int) -> Region:
        """Returns the squares that a piece may enter."""
        pawns = self._table.get("mobilityRegionWhitePawn") if letter in self._pawns else None
        return self._board.region(pawns or self._table.get("ranges", {}).get(letter, "*"), side)

    def _reaches(self, letter: str) -> Iterator[dict[str, Any]]:
        table, board, movements = self._table, self._board, self._movements[letter]
        anywhere, targets = board.everywhere, self._range(letter, self._side)
        is_harmless = letter == "K" and self._is(letter, "petrifyOnCaptureTypes")
        for movement in movements:
            origins = self.region("doubleStepRegion", "*2") if movement.is_initial else anywhere
            for reach in self._reaches_of(movement, origins, targets):
                is_sideways = abs(reach["delta"]) == 1
                if letter == "P" and is_sideways and "crossedRegionWhite" in table:
                    reach["origins"] = self._tables.zone(self.region("crossedRegion"))
                yield reach | ({"captures": False} if is_harmless else {})
        if diagonals := self.region("diagonalLines"):
            for movement in _ON_DIAGONALS.get(movements, ()):
                yield from self._reaches_of(movement, diagonals, diagonals & targets)
        for movement in read_betza(_FIRST_MOVES.get(letter, "") * table.get("cambodianMoves", 0)):
            yield from (
                r | {"needs_gate": True} for r in self._reaches_of(movement, anywhere, targets)
            )

    def _reaches_of(
        self, movement: BetzaMove, origins: Region, targets: Region
    ) -> Iterator[dict[str, Any]]:
        for delta, path in self._board.ways(movement, self._side):
            yield {
                "delta": delta,
                "length": len(path),
                "path": path + [0] * (_LONGEST_PATH - len(path)),
                "hurdles": movement.hops,
                "origins": self._tables.zone(origins),
                "targets": self._tables.zone(targets),
                "moves": movement.moves,
                "captures": movement.captures,
                "lands_behind": movement.hops and movement.reach == 1,
                "is_double_step": movement.is_initial,
                "needs_gate": False,
            }

    def _behaviour(self, letter: str, reaches: list[dict[str, Any]]) -> dict[str, Any]:
        table, zone, movements = self._table, self._tables.zone, self._movements[letter]
        plain, is_pawn = letter.strip("+~"), letter in self._pawns
        named = table.get("sanLetters", {}).get(letter, plain)
        alike = named if named in self._movements and letter != plain else letter
        is_vital = self._is(alike, "extinctionPieceTypes")
        turned = f"+{letter}" if letter == plain else plain * table.get("pieceDemotion", 0)
        rests, far = (
            self._resting_squares(reaches),
            self.region("promotionRegion", "*" + self._board.rows[0]),
        )
        is_barred = self._is(letter, "dropNoDoubled")
        explodes_king = (
            is_vital and table.get("extinctionPseudoRoyal") and table.get("blastOnCapture")
        )
        meets_king = self._range(letter, self._side) & self._range("K", 1 - self._side)
        return {
            "rests": zone(rests),
            "drops": zone(rests & self._drop_region(letter, far)),
            "promotes": zone(far),
            "goal": zone(self.region("flagRegion")) if self._is(letter, "flagPiece") else 0,
            "in_hand": self._number(self._pawns if "~" in letter else plain) ^ 1,
            "counts_as": self._number(alike),
            "turns_to": self._number(turned) if turned in self._movements else 0,
            "most": _read_limits(table.get("promotionLimit", "")).get(letter, _NO_LIMIT),
            "most_on_file": table.get("dropNoDoubledCount", 1) if is_barred else 0,
            "is_king": self.is_king(letter),
            "is_vital": is_vital,
            "is_pawn": is_pawn,
            "is_chess_pawn": is_pawn and movements in _CHESS_PAWNS,
            "resets_clock": is_pawn and table.get("nMoveRuleTypes") != "-",
            "is_promotion": len(letter) == 1 and letter in self._promotions,
            "may_not_mate_by_drop": is_barred and table.get("shogiPawnDropMateIllegal", False),
            "spares_its_like": self._is(letter, "mutuallyImmuneTypes"),
            "survives_blasts": self._is(letter, "blastImmuneTypes"),
            "petrifies": self._is(letter, "petrifyOnCaptureTypes"),
            "is_confined": bool(explodes_king or not meets_king),
            "is_major": movements not in _MINOR,
            "is_colour_bound": movements in _COLOUR_BOUND,
        }

    def _resting_squares(self, reaches: list[dict[str, Any]]) -> Region:
        """Returns the squares on which a piece may stand. In shogi it must be able to move on."""
        everywhere = self._board.everywhere
        if not self._table.get("immobilityIllegal"):
            return everywhere
        steps = {reach["delta"] for reach in reaches if reach["moves"]}
        return frozenset(at for at in everywhere if any(at + step in everywhere for step in steps))

    def _drop_region(self, letter: str, far: Region) -> Region:
        region, first_rank = self.region("dropRegion", "*"), self._board.region("*1", self._side)
        if letter in self._pawns:
            return (
                region
                - far
                - (frozenset() if self._table.get("firstRankPawnDrops") else first_rank)
            )
        return (
            region & first_rank if letter == "R" and self._table.get("sittuyinRookDrop") else region
        )


def _read_limits(text: str) -> dict[str, int]:
    """Parses a list such as `q:1 r:2`."""
    return {pair[0].upper(): int(pair[2:]) for pair in text.split()}
