"""Builds the view of a position."""

from collections.abc import Iterable, Iterator
from typing import Any

from turnwire.engine.games.five_elements.rules.moves import Placement, Push, read_move
from turnwire.engine.games.five_elements.rules.position import (
    COLUMNS,
    CONTROLS,
    GENERATES,
    NAMES,
    LevelPosition,
    locate,
)
from turnwire.engine.rules.families import Level
from turnwire.protocol.view import Gesture, Kind, Mark, Piece, View

KEEPER = "keeper"
_BALANCES = {
    "harmony": {name: element for element, name in NAMES.items()},
    "yin-yang": {"yang": "WF", "yin": "MA"},
}


def draw(
    position: LevelPosition, legal: Iterable[str], last: str | None, level: Level | None
) -> View:
    """Returns the view. A kind is an element's letter; a label names a piece and its partners."""
    moves = list(legal)
    pieces = [
        Piece(cell=cell, kind=piece.element, label=str(piece)[1:])
        for cell, piece in position.pieces.items()
    ]
    if position.keeper:
        pieces.append(Piece(cell=position.keeper, kind=KEEPER))
    marks = [Mark(cell=cell, type="wall") for cell in sorted(position.walls)]
    if last and (move := read_move(last)):
        marks.append(Mark(cell=move.target, type="last"))
    return View(
        grid="squares",
        columns=list(COLUMNS[: position.width]),
        rows=[str(row) for row in range(position.height, 0, -1)],
        kinds=_kinds(),
        pieces=pieces,
        gestures=[_gesture(move) for move in moves],
        marks=marks,
        notes=_notes(position, level),
        extra=_extra(position, level) | {"makes": dict(_products(moves))},
    )


def _kinds() -> dict[str, Kind]:
    kinds = {}
    for element, name in NAMES.items():
        victim, child = NAMES[CONTROLS[element]], NAMES[GENERATES[element]]
        about = f"Controls {victim}. Generates {child}, and is drained by it."
        kinds[element] = Kind(name=name, letter=element, help=about)
    kinds[KEEPER] = Kind(name="Keeper", letter="@", help="Walks freely, and pushes one piece.")
    return kinds


def _gesture(move: str) -> Gesture:
    match read_move(move):
        case Push(origin, target):
            return Gesture(move=move, origin=origin, target=target)
        case Placement(piece, target, partners):
            label = f"{piece.name} with {' and '.join(partners)}" if partners else piece.name
            return Gesture(move=move, target=target, kind=piece.element, label=label)
    return Gesture(move=move, label="Wait")


def _products(moves: Iterable[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields the piece that a triple makes, for each placement that chooses a triple."""
    for move in moves:
        if "+" in move and isinstance(placed := read_move(move), Placement):
            places = {cell: locate(cell) for cell in (placed.target, *placed.partners)}
            columns, rows = (sorted(axis) for axis in zip(*places.values(), strict=True))
            cell = next(cell for cell, place in places.items() if place == (columns[1], rows[1]))
            kind, level = placed.piece.element, placed.piece.level
            if columns[0] == columns[2] or rows[0] == rows[2]:
                yield move, {"kind": kind, "level": level + 1, "cell": cell}
            else:
                yield move, {"kind": GENERATES[kind], "level": level, "cell": cell}


def _sums(position: LevelPosition) -> dict[str, int]:
    """Returns the sums of levels that the goal needs to be equal."""
    sides = _BALANCES.get(str(position.goal), {})
    pieces = position.pieces.values()
    return {name: sum(p.level for p in pieces if p.element in side) for name, side in sides.items()}


def _notes(position: LevelPosition, level: Level | None) -> dict[str, str]:
    notes = {
        "Level": level.name if level else "",
        "Lesson": level.text if level else "",
        "Goal": position.goal.words,
        "Hand": " ".join(map(str, position.hand)),
        "Drain": str(position.drain or "off"),
        "Par": str(level.par or "") if level else "",
    }
    return {label: text for label, text in notes.items() if text}


def _extra(position: LevelPosition, level: Level | None) -> dict[str, Any]:
    return {
        "keeper": position.keeper,
        "levels": {cell: piece.level for cell, piece in position.pieces.items()},
        "wear": {cell: piece.wear for cell, piece in position.pieces.items() if piece.wear},
        "hand": [{"kind": piece.element, "level": piece.level} for piece in position.hand],
        "goal": {"code": str(position.goal), "text": position.goal.words},
        "sums": _sums(position),
        "drain": position.drain,
        "level": {"name": level.name, "text": level.text, "par": level.par} if level else None,
        "cycles": {"generates": dict(GENERATES), "controls": dict(CONTROLS)},
    }
