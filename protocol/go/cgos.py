"""The lines that a Computer Go Server (CGOS) sends. Their times are in milliseconds."""

from collections.abc import Iterable

from turnwire.protocol.values import Outcome
from turnwire.protocol.words import write_word

LONGEST_LINE = 1 << 16
_ENDINGS = {"resign": "Resign", "time": "Time", "abandoned": "Time"}


def is_player(greeting: str) -> bool:
    """Tells whether a client's answer to `protocol` is an engine's, rather than a viewer's."""
    return greeting.startswith("e1")


def write_line(*words: object) -> bytes:
    return " ".join(" ".join(map(str, words)).split()).encode(errors="replace") + b"\n"


def write_player(name: str, rating: int | None, *, provisional: bool) -> str:
    return f"{name}({rating or 0}{'?' * provisional})"


def write_setup(
    number: int,
    size: object,
    komi: object,
    seconds: float,
    white: str,
    black: str,
    moves: Iterable[tuple[str, float]],
) -> bytes:
    """Starts or resumes a game. `moves` begin with Black's, each with the seconds left after it."""
    played = (word for move, left in moves for word in (move, _milliseconds(left)))
    time = _milliseconds(seconds)
    return write_line("setup", number, size, write_word(komi), time, white, black, *played)


def write_play(colour: str, move: str, seconds: float) -> bytes:
    return write_line("play", colour[0], move, _milliseconds(seconds))


def write_genmove(colour: str, seconds: float) -> bytes:
    return write_line("genmove", colour[0], _milliseconds(seconds))


def write_gameover(date: str, outcome: Outcome, margin: float | None) -> bytes:
    if outcome.winner is None:
        return write_line("gameover", date, "Draw")
    how = write_word(margin) if margin else _ENDINGS.get(outcome.reason, "Illegal")
    return write_line("gameover", date, f"{outcome.winner[0].upper()}+{how}")


def _milliseconds(seconds: float) -> int:
    return max(int(seconds * 1000), 0)
