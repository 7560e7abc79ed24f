"""Rows as CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from turnwire.protocol.sanitize import without_bidi

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_INNER_FORMULA = re.compile(rf"(?<=[;\t\n])(?={_FORMULA.pattern})")
"""In some locales a spreadsheet splits cells at semicolons, so formulas can begin there too."""


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    csv.writer(file := io.StringIO()).writerows(map(_cell, row) for row in rows)
    return file.getvalue()


def _cell(value: object) -> object:
    """Rounds a number, and puts an apostrophe before text that would be run as a formula."""
    if not isinstance(value, str):
        return round(value, 4) + 0.0 if isinstance(value, float) else value
    text = without_bidi(value)
    if ";" in text or not text.isprintable():
        text = _INNER_FORMULA.sub("'", text)
    return f"'{text}" if _FORMULA.match(text) else text
