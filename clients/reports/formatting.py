"""Writes counts, durations and error bars for people to read."""

_UNITS = ("ms", 0.001, 1), ("s", 1, 120), ("min", 60, 7200), ("h", 3600, 172_800)
"""Each unit of time, its length in seconds, and the longest duration that is written in it."""


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else 'plies' if noun == 'ply' else noun + 's'}"


def duration(seconds: float) -> str:
    for unit, length, longest in _UNITS:
        if seconds < longest * 0.9995:
            return f"{seconds / length:.3g} {unit}"
    return f"{seconds / 86_400:.1f} days"


def interval(value: float | None, error: float | None) -> str:
    """Returns a value and its error bar. An error of zero is left out: it is no certainty."""
    if value is None:
        return "-"
    return f"{value:+z.1f} +/- {error:.1f}" if error else f"{value:+z.1f}"
