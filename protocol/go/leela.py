"""Reads and writes Leela Zero's analysis extension to GTP, on which KataGo's builds."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.numbers import expected_result
from turnwire.protocol.options import Option
from turnwire.protocol.values import Info, Line

_NUMBER = Option("the number", "int", minimum=0, maximum=10**9)
_SCALE = 10000
_SWITCHES = {
    name.lower(): Option(name, "bool")
    for name in (
        *("rootInfo", "ownership", "ownershipStdev", "movesOwnership", "movesOwnershipStdev"),
        *("pvVisits", "pvEdgeVisits", "noResultValue"),
    )
}


class MoveFilter(NamedTuple):
    allow: bool
    """True if only these moves are to be searched, and False if they are to be avoided."""
    colour: str
    moves: list[str]


class AnalysisRequest(NamedTuple):
    colour: str | None
    interval: float
    filters: list[MoveFilter]
    min_moves: int = 0
    max_moves: int | None = None
    """The most candidates that a report may hold."""
    extras: frozenset[str] = frozenset()
    """The optional fields of KataGo's that are wanted, such as `ownership`."""


class CandidateMove(NamedTuple):
    """A line with every figure that Go GUIs need. A figure that the engine lacks is estimated."""

    moves: tuple[str, ...]
    visits: int
    winrate: float
    prior: float
    lead: float | None
    """The expected lead, in points."""


def read_arguments(words: Sequence[str]) -> AnalysisRequest:
    colour, filters, extras = None, [], {}
    numbers = {"interval": 100, "minmoves": 0}
    rest = list(reversed(words))
    try:
        while rest:
            word = rest.pop().lower()
            if word in ("avoid", "allow"):
                filters.append(MoveFilter(word == "allow", rest.pop(), rest.pop().split(",")))
                _number(rest.pop())  # The number of plies. We filter only the first ply.
            elif word in ("interval", "minmoves", "maxmoves"):
                numbers[word] = _number(rest.pop())
            elif word.isdigit():
                numbers["interval"] = _number(word)
            elif switch := _SWITCHES.get(word):
                extras[switch.name] = switch.read(rest.pop(), Code.BAD_ARGUMENT)
            elif colour is None:
                colour = word
            else:
                raise TurnwireError(Code.BAD_ARGUMENT, f"syntax error at {shown(word)}")
    except IndexError:
        raise TurnwireError(Code.BAD_ARGUMENT, "syntax error: an argument is missing") from None
    wanted = frozenset(name for name, is_wanted in extras.items() if is_wanted)
    counts = numbers["minmoves"], numbers.get("maxmoves")
    return AnalysisRequest(colour, numbers["interval"] / 100, filters, *counts, wanted)


def _number(word: str) -> int:
    return int(_NUMBER.read(word, Code.BAD_ARGUMENT))


def candidates(info: Info, max_moves: int | None = None) -> list[CandidateMove]:
    """Returns the candidates. With no policy, a move's prior is its share of the visits."""
    lines = [line for line in info.lines if line.moves]
    total = sum(line.visits or 0 for line in lines) or 1
    return [
        CandidateMove(
            line.moves,
            max(info.nodes, 1) if line.visits is None else line.visits,
            expected_result(line),
            (line.visits or 0) / total if line.prior is None else line.prior,
            None if line.score is None else line.score / 100,
        )
        for line in lines[:max_moves]
    ]


def write_info(info: Info, max_moves: int | None = None, *, leads: bool = False) -> str:
    """Writes all candidates on one line. With `leads`, each also has KataGo's `scoreLead`."""
    entries = []
    for order, (moves, visits, winrate, prior, lead) in enumerate(candidates(info, max_moves)):
        wins = round(_SCALE * winrate)
        score = f" scoreLead {lead:.2f}" if leads and lead is not None else ""
        entries.append(
            f"info move {moves[0]} visits {visits} winrate {wins}{score} "
            f"prior {round(_SCALE * prior)} lcb {wins} order {order} pv {' '.join(moves)}"
        )
    return " ".join(entries)


def entries(text: str) -> Iterator[tuple[tuple[str, ...], dict[str, str]]]:
    """Yields the moves and the other fields of each candidate on an `info` line."""
    for entry in f" {text}".split(" info ")[1:]:
        head, _, pv = entry.partition(" pv ")
        words = head.split()
        fields = dict(zip(words[::2], words[1::2], strict=False))
        if "move" in fields:
            moves = tuple(takewhile(lambda word: len(word) <= 4, pv.split()))
            yield moves or (fields["move"],), fields


def read_info(text: str) -> Info:
    """Parses the candidates on an `info` line. Any other line has none."""
    lines = []
    for moves, fields in entries(text):
        with suppress(KeyError, ValueError, OverflowError):
            visits, winrate = int(fields["visits"]), int(fields["winrate"]) / _SCALE
            prior = int(fields["prior"]) / _SCALE if "prior" in fields else None
            lines.append(Line(moves, winrate=winrate, visits=visits, prior=prior))
    return Info(nodes=sum(line.visits or 0 for line in lines), lines=tuple(lines))
