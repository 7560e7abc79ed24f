"""What the writers share."""

import re
from collections.abc import Iterable

from turnwire.engine.records.record import Evaluation
from turnwire.protocol.sanitize import without_bidi

_WIDTH = 78
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ud800-\udfff]")


def printable(text: str) -> str:
    """Replaces control characters other than LF with spaces, and removes any that reorder text."""
    return _CONTROLS.sub(" ", without_bidi(text))


def one_line(text: str) -> str:
    return printable(text).replace("\n", " ")


def decimal(value: float) -> str:
    """Writes a number without an exponent, which neither SGF nor PGN allows."""
    return f"{value:.6f}".rstrip("0").rstrip(".")


def evaluation_fields(evaluation: Evaluation | None) -> dict[str, float]:
    """Returns the fields of an evaluation that have a value."""
    fields = evaluation._asdict() if evaluation else {}
    return {name: value for name, value in fields.items() if value is not None}


def wrap(tokens: Iterable[str], separator: str = " ") -> str:
    """Joins tokens into lines of under 80 characters, breaking only between tokens."""
    lines: list[str] = []
    for token in tokens:
        if lines and len(lines[-1]) + len(separator) + len(token) <= _WIDTH:
            lines[-1] += separator + token
        else:
            lines.append(token)
    return "\n".join(lines)
