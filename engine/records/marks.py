"""What an annotator draws on the board."""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote, unquote

SHAPES = ("circle", "square", "triangle", "cross", "select", "label", "arrow", "line")
COLOURS = ("", "red", "yellow", "blue")
"""The first is the usual one, which chess programs draw in green."""


class AnnotationMark(NamedTuple):
    type: str
    cell: str
    to: str = ""
    """Where an arrow or a line ends."""
    text: str = ""
    """A label's."""
    colour: str = ""

    @property
    def is_valid(self) -> bool:
        has_ends = bool(self.cell) and bool(self.to) == (self.type in ("arrow", "line"))
        return has_ends and self.type in SHAPES and self.colour in COLOURS


def sort_marks(marks: Iterable[AnnotationMark]) -> tuple[AnnotationMark, ...]:
    """Each once, and in one order whatever the format."""
    return tuple(sorted(set(marks)))


def write_mark(mark: AnnotationMark) -> str:
    """As one word, for marks that a format has no way of its own to write."""
    return ",".join(map(quote, mark)).rstrip(",")


def read_marks(words: str) -> list[AnnotationMark]:
    fields = (word.split(",") for word in words.split())
    marks = (
        AnnotationMark(*map(unquote, parts))
        for parts in fields
        if 2 <= len(parts) <= len(AnnotationMark._fields)
    )
    return [mark for mark in marks if mark.is_valid]
