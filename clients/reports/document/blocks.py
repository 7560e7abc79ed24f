"""The blocks that a section of a report is made of.

`text_form.py` prints them, and `templates/blocks.html` has a macro named after each class.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

Series = list[tuple[int, float, float]]
"""Points, each with the number of games played, a value and the value's error."""


class Note(str):
    """A sentence in small print that explains the figures beside it."""


class Verbatim(str):
    """Lines that are shown as they are, such as a command or a transcript."""


class TextTable(NamedTuple):
    headings: list[str]
    rows: list[list[str]]
    left_aligned: tuple[int, ...] = (0,)
    """The indexes of the columns that hold words. The others hold numbers."""


class RatingPlot(NamedTuple):
    """A dot and an error bar for each name, Elo and error."""

    ratings: Sequence[tuple[str, float, float]]


class SeriesPlot(NamedTuple):
    """A value by games played, as a line in a band as wide as its error."""

    title: str
    points: Series
    marks: Sequence[tuple[str, float]] = ()
    """The labels and values of horizontal lines."""
    from_zero: bool = True
    shows_title: bool = False


class Replays(NamedTuple):
    """Games to step through, as `templates/replays.js` takes them. Only the page shows them."""

    games: list[dict[str, Any]]


Block = str | TextTable | RatingPlot | SeriesPlot | Replays
"""A plain `str` is a paragraph."""
Section = tuple[str, Sequence[Block]]
"""A title and its blocks. A section with no blocks is left out."""
