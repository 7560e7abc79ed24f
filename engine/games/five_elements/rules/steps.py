"""Describes a move's effects step by step, so that a board can animate and explain them."""

from collections.abc import Iterable
from typing import Any

from turnwire.engine.games.five_elements.rules.board import LevelBoard
from turnwire.engine.games.five_elements.rules.moves import Placement, Push, read_move
from turnwire.engine.games.five_elements.rules.position import (
    CONTROLS,
    GENERATES,
    LevelPiece,
    LevelPosition,
)

Step = dict[str, Any]
"""A step has `rule`, `text`, `cells`, the pieces `removed`, `made` and `worn`, and `position`.

Taking away `removed`, adding `made` and replacing `worn` gives the pieces of that new position.
"""


def explain(board: LevelBoard, move: str) -> list[Step]:
    """Plays a legal move on the board, and returns its steps."""
    before = board.position()
    steps = []
    for rule, after in board.trace(board.legal()[move]):
        if rule == "turn":
            steps.append(_turn(move, before) | _changes(before, after))
        elif after != before:
            tell = {"control": _control, "drain": _drain}.get(rule, _triple)
            steps.append({"rule": rule} | tell(before, after) | _changes(before, after))
        before = after
    return steps


def describe(cell: str, piece: LevelPiece) -> dict[str, Any]:
    return {"cell": cell, "kind": piece.element, "level": piece.level, "wear": piece.wear}


def _changes(before: LevelPosition, after: LevelPosition) -> Step:
    old, new = before.pieces, after.pieces
    stayed = [cell for cell in old if cell in new and old[cell].element == new[cell].element]
    kept = [cell for cell in stayed if new[cell].level <= old[cell].level]
    return {
        "removed": [describe(cell, old[cell]) for cell in old if cell not in kept],
        "made": [describe(cell, new[cell]) for cell in new if cell not in kept],
        "worn": [describe(cell, new[cell]) for cell in kept if new[cell] != old[cell]],
        "position": str(after),
    }


def _turn(text: str, before: LevelPosition) -> Step:
    match read_move(text):
        case Push(origin, target):
            said = f"The keeper pushes {before.pieces[origin].name} from {origin} to {target}."
            return {"rule": "push", "text": said, "cells": [origin, target]}
        case Placement(piece, target):
            said = f"{piece.name} is placed on {target}."
            return {"rule": "place", "text": said, "cells": [target]}
    return {"rule": "wait", "text": "Time passes.", "cells": []}


def _control(before: LevelPosition, after: LevelPosition) -> Step:
    """Describes control. Each of the `links` has a controller, its victims, and who `falls`."""
    links: list[dict[str, Any]] = []
    sentences = []
    for cell, piece in before.pieces.items():
        victims = before.touching(cell, CONTROLS[piece.element])
        if not victims:
            continue
        total = sum(before.pieces[victim].level for victim in victims)
        if total <= piece.level:
            falls, result = "targets", "they vanish" if len(victims) > 1 else "it vanishes"
        elif total == piece.level + 1:
            falls, result = "both", f"{total} is one more than {piece.level}, so it vanishes too"
        else:
            falls, result = "origin", f"{total} is too much, so {piece.name} vanishes instead"
        links.append({"origin": cell, "targets": victims, "falls": falls})
        sentences.append(f"{_named(before, [cell])} controls {_named(before, victims)}: {result}.")
    cells = dict.fromkeys(cell for link in links for cell in (link["origin"], *link["targets"]))
    return {"text": " ".join(sentences), "cells": list(cells), "links": links}


def _triple(before: LevelPosition, after: LevelPosition) -> Step:
    cells = [cell for cell, piece in before.pieces.items() if after.pieces.get(cell) != piece]
    old = before.pieces[cells[0]]
    [centre] = [cell for cell in cells if cell in after.pieces]
    shape = "a line" if after.pieces[centre].element == old.element else "an L"
    text = f"Three of {old.name} in {shape} ({', '.join(cells)}) become {_named(after, [centre])}."
    return {"text": text, "cells": cells}


def _drain(before: LevelPosition, after: LevelPosition) -> Step:
    """Describes draining. Each of the `links` has a drained piece and the pieces that drain it."""
    cells = [cell for cell, piece in before.pieces.items() if after.pieces.get(cell) != piece]
    links, sentences = [], []
    for cell, piece in before.pieces.items():
        drainers = before.touching(cell, GENERATES[piece.element])
        now = after.pieces.get(cell)
        if drainers:
            if now is None:
                result = "it vanishes"
            elif now.level < piece.level:
                result = f"it drops to level {now.level}"
            else:
                result = f"wear {now.wear} of {before.drain}"
            links.append({"origin": cell, "targets": drainers})
            drained = f"{_named(before, [cell])} is drained by {_named(before, drainers)}"
            sentences.append(f"{drained}: {result}.")
        elif piece.wear:
            sentences.append(f"{_named(before, [cell])} recovers from its wear.")
    return {"text": " ".join(sentences), "cells": cells, "links": links}


def _named(position: LevelPosition, cells: Iterable[str]) -> str:
    return " and ".join(f"{position.pieces[cell].name} on {cell}" for cell in cells)
