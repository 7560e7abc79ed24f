"""Describes a board as data, from which a GUI can draw it without knowing the rules."""

from collections.abc import Mapping
from typing import Any, Literal, NotRequired, TypedDict

Grid = Literal["lines", "squares", "checkers", "hex"]
"""Pieces stand on the crossings of lines, in plain or chequered squares, or in hexagons.

Each row of hexagons lies half a cell to the right of the row above it.
"""


class Kind(TypedDict):
    """A kind of piece."""

    name: str
    letter: str
    """One or two characters, shown in terminals and wherever the piece has no picture."""
    help: NotRequired[str]


class Piece(TypedDict):
    cell: str
    kind: str
    """A key of `View.kinds`."""
    player: NotRequired[str]
    label: NotRequired[str]
    """A short badge, such as a level."""


class Hand(TypedDict):
    """Pieces of one kind that a player holds off the board."""

    player: str
    kind: str
    count: int


class Mark(TypedDict):
    cell: str
    type: str
    """`last`, `territory`, `dead`, `check`, `highlight`, `star` or `wall`. Others are ignored."""
    player: NotRequired[str]


class Link(TypedDict):
    """A thin line between two cells."""

    cells: list[str]
    player: NotRequired[str]


class Gesture(TypedDict):
    """The clicks that make one legal move. A gesture with no cell is shown as a button."""

    move: str
    origin: NotRequired[str]
    """The cell of the piece that moves. A placement has none."""
    target: NotRequired[str]
    then: NotRequired[str]
    """A third cell, chosen last, such as where an arrow lands."""
    kind: NotRequired[str]
    """The kind of piece that is placed, or that a piece is promoted to."""
    label: NotRequired[str]
    """Distinguishes moves that have the same cells and kind, or names a special move."""


class View(TypedDict):
    grid: Grid
    columns: list[str]
    """The columns' names, from left to right. A cell is named by its column, then its row."""
    rows: list[str]
    """The rows' names, from top to bottom."""
    kinds: dict[str, Kind]
    pieces: list[Piece]
    gestures: list[Gesture]
    """There is one gesture for each legal move."""
    missing: NotRequired[list[str]]
    """Cells of the grid that are not part of the board."""
    hands: NotRequired[list[Hand]]
    diagram: NotRequired[str]
    """Lines to show in a fixed-width font, for a game that has no columns and rows."""
    marks: NotRequired[list[Mark]]
    links: NotRequired[list[Link]]
    notes: NotRequired[dict[str, str]]
    """Labelled facts to show beside the board."""
    extra: NotRequired[dict[str, Any]]
    """Data for the ruleset's own view module."""


def playable(view: View, gestures: list[Gesture]) -> View:
    """Adds gestures to a replay's view, and copies its shared parts so that they may be changed."""
    return view | {
        "kinds": {name: kind.copy() for name, kind in view["kinds"].items()},
        "pieces": [piece.copy() for piece in view["pieces"]],
        "marks": [mark.copy() for mark in view.get("marks", ())],
        "gestures": gestures,
    }


def captions(view: View, sides: Mapping[str, str] | None = None) -> dict[str, str]:
    """Returns the view's notes and hands as labelled text. `sides` may rename the players."""
    held: dict[str, list[str]] = {}
    for hand in view.get("hands", ()):
        pieces = f"{view['kinds'][hand['kind']]['letter']}×{hand['count']}"
        holder = sides[hand["player"]] if sides else hand["player"]
        held.setdefault(f"{holder.title()} holds", []).append(pieces)
    return view.get("notes", {}) | {label: " ".join(pieces) for label, pieces in held.items()}
