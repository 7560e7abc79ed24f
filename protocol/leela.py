"""Leela Zero's analysis extension to GTP, for both ends."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option
from turnwire.protocol.values import Info, Line

_NUMBER = Option("the number", "int", minimum=0, maximum=10**9)
_SCALE = 10000


class MoveFilter(NamedTuple):
    allow: bool
    """Whether the moves are the only ones to search, or ones to leave out."""
    colour: str
    moves: list[str]


class Analysis(NamedTuple):
    colour: str | None
    interval: float
    filters: list[MoveFilter]


def read_arguments(words: Sequence[str]) -> Analysis:
    colour, centiseconds, filters = None, 100, []
    rest = list(reversed(words))
    try:
        while rest:
            word = rest.pop().lower()
            if word in ("avoid", "allow"):
                filters.append(MoveFilter(word == "allow", rest.pop(), rest.pop().split(",")))
                _number(rest.pop())  # for how many plies: filters apply to the first alone
            elif word == "minmoves":
                _number(rest.pop())
            elif word == "interval" or word.isdigit():
                centiseconds = _number(rest.pop() if word == "interval" else word)
            elif colour is None:
                colour = word
            else:
                raise TurnwireError(Code.BAD_ARGUMENT, f"syntax error at {shown(word)}")
    except IndexError:
        raise TurnwireError(Code.BAD_ARGUMENT, "syntax error: an argument is missing") from None
    return Analysis(colour, centiseconds / 100, filters)


def _number(word: str) -> int:
    return int(_NUMBER.read(word, Code.BAD_ARGUMENT))


def write_info(info: Info) -> str:
    """All candidates on one line. `prior` is a move's share of the visits."""
    lines = [line for line in info.lines if line.moves]
    total = sum(line.visits or 0 for line in lines) or 1
    entries = []
    for order, line in enumerate(lines):
        winrate = round(_SCALE * _winrate(line))
        visits = max(info.nodes, 1) if line.visits is None else line.visits
        entries.append(
            f"info move {line.moves[0]} visits {visits} winrate {winrate} "
            f"prior {_SCALE * (line.visits or 0) // total} lcb {winrate} order {order} "
            f"pv {' '.join(line.moves)}"
        )
    return " ".join(entries)


def _winrate(line: Line) -> float:
    if line.winrate is not None:
        return line.winrate
    if line.mate is not None:
        return float(line.mate > 0)
    return 1 / (1 + 10 ** (-max(-4000, min(4000, line.score or 0)) / 400))


def read_info(text: str) -> Info:
    """The candidates of one `info` line; none if it is no such line."""
    lines = []
    for entry in f" {text}".split(" info ")[1:]:
        head, _, pv = entry.partition(" pv ")
        words = head.split()
        fields = dict(zip(words[::2], words[1::2], strict=False))
        try:
            visits, winrate = int(fields["visits"]), int(fields["winrate"]) / _SCALE
            moves = tuple(takewhile(lambda word: len(word) <= 4, pv.split())) or (fields["move"],)
        except (KeyError, ValueError, OverflowError):
            continue
        lines.append(Line(moves, winrate=winrate, visits=visits))
    return Info(nodes=sum(line.visits or 0 for line in lines), lines=tuple(lines))
