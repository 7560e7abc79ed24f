"""What the writers share."""

import re
from collections.abc import Iterable

from turnwire.engine.records.record import Evaluation
from turnwire.protocol.sanitize import without_bidi

_WIDTH = 78
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ud800-\udfff]")


def printable(text: str) -> str:
    """Replaces control characters other than LF with spaces, and removes any that reorder text."""
    return text if text.isprintable() else _CONTROLS.sub(" ", without_bidi(text))


def one_line(text: str) -> str:
    return printable(text).replace("\n", " ")


def decimal(value: float) -> str:
    """Writes a number without an exponent, which neither SGF nor PGN allows."""
    return str(value) if type(value) is int else f"{value:.6f}".rstrip("0").rstrip(".")


def evaluation_fields(evaluation: Evaluation | None) -> dict[str, float]:
    """Returns the fields of an evaluation that have a value."""
    pairs = zip(Evaluation._fields, evaluation or (), strict=False)
    return {name: value for name, value in pairs if value is not None}


def wrap(tokens: Iterable[str], separator: str = " ") -> str:
    """Joins tokens into lines of under 80 characters, breaking only between tokens."""
    lines: list[list[str]] = []
    room, gap = -1, len(separator)
    for token in tokens:
        room -= gap + len(token)
        if room < 0:
            lines.append([])
            room = _WIDTH - len(token)
        lines[-1].append(token)
    return "\n".join(map(separator.join, lines))
