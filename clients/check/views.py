"""Describes the faults of a `View` to the author of its ruleset."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

from turnwire.protocol.errors import shown
from turnwire.protocol.view import Grid, View

_hints = cache(get_type_hints)


def view_faults(view: Any, legal: Sequence[str], players: Sequence[str]) -> Iterator[str]:
    """Yields the view's faults. Take only the first: each test assumes that the earlier passed."""
    yield from _shape_faults(view, View, "view")
    try:
        json.dumps(view, allow_nan=False)
    except (TypeError, ValueError) as error:
        yield f"the view is not JSON: {error}"
    cells = Counter(column + row for column in view["columns"] for row in view["rows"])
    for cell in (cell for cell, count in cells.items() if count > 1):
        yield f"the columns and rows give two cells the name {shown(cell)}"
    for cell in set(view.get("missing", ())) - set(cells):
        yield f"the missing cell {shown(cell)} is not on the grid"
    known = {
        "the board's cells": set(cells) - set(view.get("missing", ())),
        "kinds": view["kinds"],
        "the players": players,
    }
    among = dict.fromkeys(["cell", "cells", "origin", "target", "then"], "the board's cells")
    among |= {"kind": "kinds", "player": "the players"}
    for part in ("pieces", "hands", "gestures", "marks", "links"):
        for index, thing in enumerate(view.get(part, ())):
            for key in among.keys() & thing.keys():
                for name in thing[key] if key == "cells" else [thing[key]]:
                    if name not in known[among[key]]:
                        yield f"{part}[{index}] has {key} {name!r}, which is not among {among[key]}"
    offered, moves = Counter(gesture["move"] for gesture in view["gestures"]), Counter(legal)
    for move in moves - offered:
        yield f"the legal move {shown(move)} has no gesture"
    for move in offered - moves:
        yield f"{shown(move)} has {'two gestures' if moves[move] else 'a gesture, but is illegal'}"


def _shape_faults(value: Any, shape: Any, path: str) -> Iterator[str]:
    outer: Any = dict if is_typeddict(shape) else get_origin(shape) or shape
    if shape == Grid:
        if value not in get_args(Grid):
            yield f"{path} must be one of {', '.join(get_args(Grid))}, not {shown(value)}"
    elif shape is Any:
        pass
    elif not issubclass(type(value), (list, tuple) if outer is list else outer):
        yield f"{path} must be of type {outer.__name__}, not {shown(repr(value))}"
    elif is_typeddict(shape):
        shapes = _hints(shape)
        for key in sorted(shape.__required_keys__ - value.keys()):
            yield f"{path} has no {key}"
        for key, item in value.items():
            if key not in shapes:
                yield f"{path} has the unknown key {shown(key)}; keys: {', '.join(shapes)}"
            yield from _shape_faults(item, shapes[key], f"{path}.{key}")
    elif outer in (list, dict):
        for key, item in value.items() if outer is dict else enumerate(value):
            yield from _shape_faults(item, get_args(shape)[-1], f"{path}[{key!r}]")
