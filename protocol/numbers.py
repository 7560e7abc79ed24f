"""Converts numbers and scores to the forms that the dialects of chess and Go use."""

from math import log10

from turnwire.protocol.options import Option
from turnwire.protocol.values import Line

_LARGEST = 2**53


def read_integer(word: str | None) -> int | None:
    """Returns a word's number, clamped to a size that every dialect can carry, or else None."""
    if word is None:
        return None
    try:
        number = int(word)
    except ValueError:
        try:
            number = int(float(word))
        except (ValueError, OverflowError):
            return None
    return max(-_LARGEST, min(number, _LARGEST))


def centipawns(line: Line) -> int:
    """Returns a line's score, or else its win rate converted on the Elo scale."""
    if line.score is not None or line.winrate is None:
        return line.score or 0
    winrate = min(max(line.winrate, 0.001), 0.999)
    return round(400 * log10(winrate / (1 - winrate)))


def expected_result(line: Line) -> float:
    """Returns a line's win rate, or else an estimate from its mate or its score."""
    if line.winrate is not None:
        return line.winrate
    if line.mate is not None:
        return float(line.mate > 0)
    return 1 / (1 + 10 ** (-max(-4000, min(4000, line.score or 0)) / 400))


def chances(line: Line) -> tuple[int, int, int] | None:
    """Returns the chances to win, draw and lose, in thousandths. A bare score gives None."""
    if line.winrate is None and line.mate is None:
        return None
    result, drawn = expected_result(line), line.drawrate or 0.0
    wins = min(max(round(1000 * (result - drawn / 2)), 0), 1000)
    losses = min(max(round(1000 * (1 - result - drawn / 2)), 0), 1000 - wins)
    return wins, 1000 - wins - losses, losses


def spin_range(option: Option) -> tuple[int, int, int]:
    """Returns an option's default, minimum and maximum. A GUI's spin box needs all three."""
    least = -(2**31) if option.minimum is None else int(option.minimum)
    most = 2**31 - 1 if option.maximum is None else int(option.maximum)
    return max(least, 0) if option.default is None else int(option.default), least, most
