"""The drawable description of a board: all that a GUI needs, with no rules in it."""

from typing import Any, Literal, NotRequired, TypedDict


class Kind(TypedDict):
    """A kind of piece."""

    name: str
    letter: str
    """One or two characters, for terminals and as the fallback picture."""
    help: NotRequired[str]


class Piece(TypedDict):
    cell: str
    kind: str
    """A key of `View.kinds`."""
    player: NotRequired[str]
    label: NotRequired[str]
    """A short badge, such as a level."""


class Mark(TypedDict):
    cell: str
    type: str
    """`last`, `territory`, `dead`, `check`, `highlight`, `star` or `wall`; others are ignored."""
    player: NotRequired[str]


class Link(TypedDict):
    """A thin line between two cells."""

    cells: list[str]
    player: NotRequired[str]


class Gesture(TypedDict):
    """How a legal move is made on the board. With no cell, it is a button."""

    move: str
    origin: NotRequired[str]
    """The cell of the piece that moves; absent for a placement."""
    target: NotRequired[str]
    kind: NotRequired[str]
    """The kind of piece placed or promoted to."""
    label: NotRequired[str]
    """Tells the move from others with the same cells and kind, or names a special move."""


class View(TypedDict):
    grid: Literal["lines", "squares", "checkers"]
    """Pieces stand on the crossings of lines, or in plain or chequered squares."""
    columns: list[str]
    """Left to right. A cell's name is its column's, then its row's."""
    rows: list[str]
    """Top to bottom."""
    kinds: dict[str, Kind]
    pieces: list[Piece]
    gestures: list[Gesture]
    """One for each legal move."""
    marks: NotRequired[list[Mark]]
    links: NotRequired[list[Link]]
    notes: NotRequired[dict[str, str]]
    """Labelled facts to show beside the board."""
    extra: NotRequired[dict[str, Any]]
    """Data for the ruleset's own view module."""
