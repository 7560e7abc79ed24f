"""Pieces, goals and positions as plain values, and their one-line notation."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from turnwire.protocol.errors import Code, TurnwireError, shown

ELEMENTS = "WFEMA"
"""Each element generates the next, and controls the one after that."""
NAMES = dict(zip(ELEMENTS, ("Wood", "Fire", "Earth", "Metal", "Water"), strict=True))
GENERATES = {element: ELEMENTS[(i + 1) % 5] for i, element in enumerate(ELEMENTS)}
CONTROLS = {element: ELEMENTS[(i + 2) % 5] for i, element in enumerate(ELEMENTS)}
COLUMNS = "abcdefghijklmnop"
MAX_SIDE = 16
MAX_HAND = 255
MAX_DRAIN = 255
USUAL_DRAIN = 3

_CELL = re.compile(r"[^\W\dX]\d*'*|.", re.DOTALL)
_PIECE = re.compile(r"([WFEMA])([1-9])('*)")
_GOAL = re.compile(r"CLEAR(:[WFEMA]+)?|ONLY:[WFEMA]|YIN-YANG|HARMONY|MAKE:[WFEMA][1-9]")
_AS_TYPED = str.maketrans(
    dict.fromkeys("‘’′´`", "'") | dict.fromkeys('"“”″', "''") | dict.fromkeys("–—−‑", "-")
    | {"…": "...", "#": "X"}
)  # fmt: skip


class PositionError(TurnwireError):
    """An invalid position. `part` is the faulty row, from 0 at the top, or a field's name."""

    def __init__(self, message: str, part: int | str = 0) -> None:
        super().__init__(Code.BAD_POSITION, message)
        self.part = part


class LevelPiece(NamedTuple):
    element: str
    level: int
    wear: int = 0

    def __str__(self) -> str:
        return f"{self.element}{self.level}" + "'" * self.wear

    @property
    def name(self) -> str:
        return f"{NAMES[self.element]} {self.level}"


class Goal(NamedTuple):
    kind: str
    """One of `clear`, `only`, `yin-yang`, `harmony` and `make`."""
    elements: str = ""
    level: int = 0

    def __str__(self) -> str:
        return f"{self.kind}:{self.elements}{self.level or ''}" if self.elements else self.kind

    @property
    def words(self) -> str:
        named = " and ".join(NAMES[element] for element in self.elements)
        return {
            "clear": f"Clear all {named or 'the pieces'}",
            "only": f"Leave only {named}",
            "yin-yang": "Balance the levels of yang (Wood, Fire) and yin (Metal, Water)",
            "harmony": "Give all five elements the same sum of levels",
            "make": f"Make {named} of level {self.level} or higher",
        }[self.kind]


class LevelPosition(NamedTuple):
    """A position whose cells are identified by name, such as `c3`."""

    width: int
    height: int
    walls: frozenset[str]
    pieces: Mapping[str, LevelPiece]
    keeper: str | None
    hand: tuple[LevelPiece, ...]
    goal: Goal
    drain: int

    def __str__(self) -> str:
        rows = "/".join("".join(map(self.symbol, row)) for row in self.rows)
        hand = "".join(sorted(map(str, self.hand))) or "-"
        return f"{rows} {hand} {self.goal} {self.drain}"

    @property
    def rows(self) -> list[list[str]]:
        """The cells in reading order."""
        columns = COLUMNS[: self.width]
        return [[f"{column}{row}" for column in columns] for row in range(self.height, 0, -1)]

    @property
    def empty(self) -> list[str]:
        return [cell for row in self.rows for cell in row if self.symbol(cell) == "."]

    def symbol(self, cell: str) -> str:
        if cell in self.pieces:
            return str(self.pieces[cell])
        return "x" if cell in self.walls else "@" if cell == self.keeper else "."

    def around(self, cell: str) -> list[str]:
        column, row = locate(cell)
        sides = [(column, row + 1), (column - 1, row), (column + 1, row), (column, row - 1)]
        return [
            f"{COLUMNS[x]}{y}" for x, y in sides if 0 <= x < self.width and 0 < y <= self.height
        ]

    def touching(self, cell: str, element: str) -> list[str]:
        """Returns the neighbours of a cell that hold this element."""
        cells = self.around(cell)
        return [c for c in cells if c in self.pieces and self.pieces[c].element == element]


def locate(cell: str) -> tuple[int, int]:
    """Returns a cell's column, from 0, and its row, from 1 at the bottom."""
    return ord(cell[0]) - ord("a"), int(cell[1:])


def read_position(text: str) -> LevelPosition:
    """Parses `ROWS HAND GOAL DRAIN`. `LevelBoard` checks that the position is settled."""
    fields = text.split(maxsplit=4)
    if len(fields) != 4:
        raise PositionError(f"a position has four fields, ROWS HAND GOAL DRAIN: {shown(text)}")
    rows, hand, goal, drain = fields
    return read_fields(rows.split("/", MAX_SIDE), hand, goal, drain)


def read_fields(rows: Sequence[str], hand: str, goal: str, drain: str) -> LevelPosition:
    wear_limit = _read_drain(drain)
    grid = _read_grid(rows)
    walls, pieces, keeper = set(), {}, None
    for y, row in enumerate(grid):
        for column, symbol in zip(COLUMNS, row, strict=False):
            cell = f"{column}{len(grid) - y}"
            if symbol == "X":
                walls.add(cell)
            elif symbol == "@":
                if keeper:
                    raise PositionError(f"cell {cell}: a second keeper; one is on {keeper}", y)
                keeper = cell
            elif symbol != ".":
                pieces[cell] = _read_piece(symbol, cell, y, wear_limit)
    _require_rectangle(grid)
    held = _read_hand(hand)
    if keeper and held:
        raise PositionError(f"a level has a keeper (on {keeper}) or a hand, not both", "hand")
    size = len(grid[0]), len(grid)
    return LevelPosition(*size, frozenset(walls), pieces, keeper, held, read_goal(goal), wear_limit)


def read_goal(text: str) -> Goal:
    if not _GOAL.fullmatch(_plain(text)):
        forms = "clear, clear:FW, only:W, yin-yang, harmony or make:F2"
        raise PositionError(f"the goal must be like {forms}, not {shown(text)}", "goal")
    kind, _, what = _plain(text).partition(":")
    if kind == "MAKE":
        return Goal("make", what[0], int(what[1]))
    return Goal(kind.lower(), "".join(dict.fromkeys(what)))


def _plain(text: str) -> str:
    """Converts text to upper case, and undoes a word processor's quotes and dashes."""
    return text.translate(_AS_TYPED).upper()


def _read_grid(rows: Sequence[str]) -> list[list[str]]:
    if len(rows) > MAX_SIDE:
        raise PositionError(f"a board has at most {MAX_SIDE} rows", MAX_SIDE)
    longest = (MAX_SIDE + 1) * (MAX_DRAIN + 2)
    grid = [_CELL.findall(_plain(row[:longest])) for row in rows]
    for y, row in enumerate(grid):
        if not 0 < len(row) <= MAX_SIDE:
            raise PositionError(f"row {len(grid) - y} must have from 1 to {MAX_SIDE} cells", y)
    return grid


def _require_rectangle(grid: list[list[str]]) -> None:
    widths = [len(row) for row in grid]
    usual = max(widths, key=widths.count)
    for y, width in enumerate(widths):
        if width != usual:
            cell = f"{COLUMNS[min(width, usual)]}{len(grid) - y}"
            sizes = f"this row has {width} cells and another has {usual}"
            raise PositionError(f"cell {cell}: {sizes} (floor is written .)", y)


def _read_piece(symbol: str, cell: str, row: int, drain: int) -> LevelPiece:
    match = _PIECE.fullmatch(symbol)
    if not match:
        known = "floor (.), a wall (x), the keeper (@) or a piece (W, F, E, M or A, then 1 to 9)"
        raise PositionError(f"cell {cell}: {shown(symbol)} is not {known}", row)
    piece = LevelPiece(match[1], int(match[2]), len(match[3]))
    if piece.wear and piece.wear >= drain:
        why = f"it must be below DRAIN, {drain}" if drain else "DRAIN 0 allows none"
        raise PositionError(f"cell {cell}: the wear is {piece.wear}, but {why}", row)
    return piece


def _read_hand(text: str) -> tuple[LevelPiece, ...]:
    if len(text) > 2 * MAX_HAND:
        raise PositionError(f"a hand holds at most {MAX_HAND} pieces", "hand")
    if not re.fullmatch(r"-|([WFEMA][1-9])+", _plain(text)):
        raise PositionError(f"the hand must be like F1F1A2, or -, not {shown(text)}", "hand")
    return tuple(sorted(LevelPiece(e, int(level)) for e, level, _ in _PIECE.findall(_plain(text))))


def _read_drain(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) > MAX_DRAIN:
        message = f"DRAIN must be a whole number from 0 to {MAX_DRAIN}, not {shown(text)}"
        raise PositionError(message, "drain")
    return int(text)
