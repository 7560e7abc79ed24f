"""Encodes any game for a network, using only its `View`."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

from turnwire.engine.rules.game import Game
from turnwire.engine.search.network.layout import BUTTONS, NO_SLOT, ON, Layout
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.view import Gesture, View

ENCODING = "view-1"
MAX_CELLS = 1024
_NUMBER = re.compile(r"-?[0-9]{1,9}")

Word = tuple[str, ...]
Slots = dict[str, tuple[int, int]]


class Vocabulary(NamedTuple):
    """The things that occur in a ruleset's views. A network can tell only these apart."""

    features: dict[Word, int]
    """The feature of each input plane, with the greatest amount that was seen."""
    gestures: list[Word]
    """The gesture of each move plane. All other gestures share one extra plane."""
    buttons: list[str]
    """The moves that touch no cell. All other such moves share one extra slot."""
    symmetries: tuple[int, ...] = (0,)

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"features": list(self.features.items())}

    @classmethod
    def from_json(cls, terms: Any) -> Self:
        try:
            return cls(
                {tuple(word): max(int(most), 1) for word, most in terms["features"]},
                [tuple(map(str, word)) for word in terms["gestures"]],
                list(map(str, terms["buttons"])),
                tuple(sorted({0, *(int(symmetry) % 8 for symmetry in terms["symmetries"])})),
            )
        except (TypeError, ValueError, LookupError, OverflowError):
            message = f"the network has no vocabulary for the encoding {ENCODING}"
            raise TurnwireError(Code.BAD_FILE, message) from None


class ViewEncoder:
    """Encodes positions on a board of one size."""

    def __init__(self, vocabulary: Vocabulary, view: View) -> None:
        rows, columns = view["rows"] or [""], view["columns"] or [""]
        if len(rows) * len(columns) > MAX_CELLS:
            raise TurnwireError(Code.LIMIT, f"a network's board has at most {MAX_CELLS} cells")
        features, gestures, buttons, symmetries = vocabulary
        planes = (len(features) + 7) // 8 * 8 or 8
        sizes = len(rows), len(columns), planes, len(gestures) + 1, len(buttons) + 1
        self.layout = layout = Layout(ENCODING, *sizes, symmetries)
        names = (column + row for row in rows for column in columns)
        self._cells = {name: cell for cell, name in enumerate(names)}
        self._planes = {word: (plane, most) for plane, (word, most) in enumerate(features.items())}
        self._gestures = {
            word: layout.moves + n * layout.area for n, word in enumerate(gestures, 1)
        }
        self._buttons = {move: BUTTONS + n for n, move in enumerate(buttons, 1)}

    def describe(self, game: Game) -> tuple[bytearray, Slots]:
        """Returns a position's input, and the output slots of its moves."""
        view, planes, area = game.view(), self.layout.planes, self.layout.area
        cells = bytearray(area * planes)
        for word, cell, amount in features_of(game, view):
            if known := self._planes.get(word):
                plane, most = known
                byte = min(ON * amount // most, ON)
                if cell is None:
                    cells[plane::planes] = bytes([byte]) * area
                elif cell in self._cells:
                    cells[self._cells[cell] * planes + plane] = byte
        return cells, {gesture["move"]: self._slots(gesture) for gesture in view["gestures"]}

    def _slots(self, gesture: Gesture) -> tuple[int, int]:
        slots = [
            self._gestures.get(word, self.layout.moves) + self._cells[cell]
            for word, cell in ends_of(gesture)
            if cell in self._cells
        ] or [self._buttons.get(gesture["move"], BUTTONS)]
        return slots[0], slots[1] if len(slots) > 1 else NO_SLOT


def encoder_for(vocabulary: Any, game: Game) -> ViewEncoder:
    return ViewEncoder(Vocabulary.from_json(vocabulary), game.view())


def features_of(game: Game, view: View) -> Iterator[tuple[Word, str | None, int]]:
    """Yields each feature that the mover sees, with its cell (or None) and its amount."""
    sides = {game.turn: "ours", None: ""}
    yield ("board",), None, 1
    yield ("turn", game.turn), None, 1
    for piece in view["pieces"]:
        yield ("piece", piece["kind"], sides.get(piece.get("player"), "theirs")), piece["cell"], 1
        if "label" in piece:
            word, amount = _counted(("label",), piece["label"])
            yield word, piece["cell"], amount
    for mark in view.get("marks", ()):
        yield ("mark", mark["type"], sides.get(mark.get("player"), "theirs")), mark["cell"], 1
    for gesture in view["gestures"]:
        for word, cell in ends_of(gesture):
            yield word, cell, 1
    for label, text in view.get("notes", {}).items():
        word, amount = _counted(("note", label), text)
        yield word, None, amount


def ends_of(gesture: Gesture) -> Iterator[tuple[Word, str]]:
    """Yields each cell that a move touches, with a word for how the move touches it."""
    how = gesture.get("kind", ""), gesture.get("label", "")
    if "target" in gesture:
        yield ("to" if "origin" in gesture else "on", *how), gesture["target"]
    if "origin" in gesture:
        yield ("from", *how), gesture["origin"]


def _counted(word: Word, text: str) -> tuple[Word, int]:
    """Returns a text's feature and amount: its first number, or else the text itself and 1."""
    if number := _NUMBER.search(text):
        return (*word, "-" if number[0].startswith("-") else "+"), abs(int(number[0]))
    return (*word, text), 1
