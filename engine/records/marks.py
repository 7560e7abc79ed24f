"""The shapes, labels and arrows that an annotator draws on the board."""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote, unquote

SHAPES = ("circle", "square", "triangle", "cross", "select", "label", "arrow", "line")
COLOURS = ("", "red", "yellow", "blue")
"""The first is the default colour, which chess programs draw in green."""


class AnnotationMark(NamedTuple):
    type: str
    """One of `SHAPES`."""
    cell: str
    to: str = ""
    """The cell where an arrow or a line ends."""
    text: str = ""
    """The text of a label."""
    colour: str = ""

    @property
    def is_valid(self) -> bool:
        has_ends = bool(self.cell) and bool(self.to) == (self.type in ("arrow", "line"))
        return has_ends and self.type in SHAPES and self.colour in COLOURS


def sort_marks(marks: Iterable[AnnotationMark]) -> tuple[AnnotationMark, ...]:
    """Returns marks without duplicates, in an order that does not depend on the file's format."""
    return tuple(sorted(set(marks)))


def write_mark(mark: AnnotationMark) -> str:
    """Returns a mark as one word, for a format that has no notation of its own for it."""
    return ",".join(map(quote, mark)).rstrip(",")


def read_marks(words: str) -> list[AnnotationMark]:
    """Reads words that `write_mark` wrote. Invalid marks are dropped."""
    fields = (word.split(",") for word in words.split())
    most = len(AnnotationMark._fields)
    marks = (AnnotationMark(*map(unquote, parts)) for parts in fields if 2 <= len(parts) <= most)
    return [mark for mark in marks if mark.is_valid]
