"""Builds clickable boards from the library's diagrams. Other games show the diagram itself."""

import re
from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Any, Literal, NamedTuple

from turnwire.protocol.view import Gesture, Grid, Kind, Mark, Piece, View


class _Style(NamedTuple):
    row: str
    """A pattern that matches a row of the diagram, and captures its cells."""
    sides: tuple[str, str]
    """The symbols of each player's pieces."""
    moves: Literal["place", "drop", "step"] = "place"
    """Whether an action is a cell's number, is a column's number, or is written as two cells."""
    grid: Grid = "squares"


_NOUGHTS = _Style("([.xo]+)", ("x", "o"))
_HEXAGONS = _Style(r" *[0-9]+([ .O@\[\]]+)[a-z]?", ("O", "@"), grid="hex")
_STYLES = {
    "amazons": _Style("([.XO#]+)", ("X", "O"), grid="checkers"),
    "breakthrough": _Style(" ?[0-@]+([.bw]+)", ("b", "w"), "step", "checkers"),
    "checkers": _Style("(?:1[0-2]|[ ]?[1-9])([.o8+*]+)", ("o8", "+*"), "step", "checkers"),
    "clobber": _Style(" ?[0-@]+([.ox]+)", ("o", "x"), "step", "checkers"),
    "connect_four": _NOUGHTS._replace(moves="drop"),
    "gomoku": _Style("([.bw]+)", ("b", "w"), grid="lines"),
    "havannah": _HEXAGONS,
    "hex": _Style("([ .xyzXopqO]+)", ("xyzX", "opqO"), grid="hex"),
    "lines_of_action": _Style("[1-8]([.xo]+)", ("x", "o"), "step", "checkers"),
    "mnk": _NOUGHTS,
    "othello": _Style("[1-8] ([-xo ]+) [1-8]", ("x", "o")),
    "tic_tac_toe": _NOUGHTS,
    "y": _HEXAGONS,
}
_KINGS, _ARROW = "8*", "#"
_STEP = re.compile("([a-z])([0-9]+|[:-@])[-x]?([a-z])([0-9]+|[:-@])")


def draw(name: str, state: Any, actions: Mapping[str, int], players: Sequence[str]) -> View:
    if name in _STYLES and state.get_game().get_parameters().get("dims", 2) == 2:
        return _DrawnBoard(name, state).view(actions, players)
    lines = (line.rstrip() for line in str(state).splitlines())
    return View(
        grid="squares",
        columns=[],
        rows=[],
        kinds={},
        pieces=[],
        gestures=[Gesture(move=m, label=state.action_to_string(a)) for m, a in actions.items()],
        diagram="\n".join(lines).strip("\n"),
    )


class _DrawnBoard:
    def __init__(self, name: str, state: Any) -> None:
        self.name, self.state, self.style = name, state, _STYLES[name]
        found = (re.fullmatch(self.style.row, line) for line in str(state).splitlines())
        lines = [re.sub(r"[ \[\]]", "", row[1]) for row in found if row]
        self.columns = list(ascii_lowercase[: max(map(len, lines))])
        self.rows = [str(number) for number in range(1, len(lines) + 1)]
        if self.style.moves != "place":
            self.rows.reverse()
        self.symbols: dict[str, str] = {}
        for y, (row, line) in enumerate(zip(self.rows, lines, strict=True)):
            indent = max(0, y - len(lines) // 2) if name == "havannah" else 0
            self.symbols |= {self.columns[indent + x] + row: s for x, s in enumerate(line)}

    def view(self, actions: Mapping[str, int], players: Sequence[str]) -> View:
        kinds = {"stone": Kind(name="Piece", letter="O")}
        if self.name == "checkers":
            kinds = {"stone": Kind(name="Man", letter="M"), "king": Kind(name="King", letter="K")}
        cells = (column + row for row in self.rows for column in self.columns)
        view = View(
            grid=self.style.grid,
            columns=self.columns,
            rows=self.rows[::-1] if self.name == "havannah" else self.rows,  # it is mirrored
            kinds=kinds,
            pieces=[
                Piece(cell=cell, kind="king" if symbol in _KINGS else "stone", player=player)
                for cell, symbol in self.symbols.items()
                for player, symbols in zip(players, self.style.sides, strict=True)
                if symbol in symbols
            ],
            gestures=[self._gesture(move, action) for move, action in actions.items()],
            marks=[Mark(cell=c, type="wall") for c, s in self.symbols.items() if s == _ARROW],
            missing=[cell for cell in cells if cell not in self.symbols],
        )
        for last in self.state.history()[-1:]:
            view["marks"] += [Mark(cell=cell, type="last") for cell in self._cells(last, 1)]
        if self.name == "hex":
            view["notes"] = {"Black": "joins top and bottom", "White": "joins left and right"}
        return view

    def _gesture(self, move: str, action: int) -> Gesture:
        match self._cells(action):
            case [origin, target]:
                return Gesture(move=move, origin=origin, target=target)
            case [target] if self.name == "amazons":  # from, to and shoot are three moves
                label = move.split("_")[1].strip(":").lower()
                return Gesture(move=move, target=target, label=label)
            case [target]:
                return Gesture(move=move, target=target, kind="stone")
        return Gesture(move=move, label=move)

    def _cells(self, action: int, made: int = 0) -> list[str]:
        """Returns the cells of an action that is about to be played, or was just `made`."""
        if self.style.moves == "step":
            ends = _STEP.match(self.state.action_to_string(0, action))
            assert ends
            return [ends[n] + _row(ends[n + 1]) for n in (1, 3)]
        row, column = divmod(action, len(self.columns))
        if self.style.moves == "drop":
            height = sum(self.symbols[self.columns[column] + r] != "." for r in self.rows)
            return [f"{self.columns[column]}{height + 1 - made}"]
        return [self.columns[column] + self.rows[row]] if row < len(self.rows) else []


def _row(label: str) -> str:
    """Returns a row's number. Some games count on from 9 through the ASCII characters."""
    return label if label.isdigit() else str(ord(label) - ord("0"))
