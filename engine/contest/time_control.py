"""Time controls and other limits on a player's thinking, and how people write them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from turnwire.engine.contest.clock import time_to_flag
from turnwire.engine.rules.game import MAX_PLIES
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option
from turnwire.protocol.values import Clock, Limit
from turnwire.protocol.words import write_word

YEAR = 365 * 86400
_TIME = re.compile(
    r"""(?:(?P<moves>[^/]*+)/)? (?:(?P<minutes>[^+/:]++):)? (?P<seconds>[^+/:]+?)s?
        (?:\+(?P<increment>[^+/:]+?)s?)?""",
    re.VERBOSE,
)
_OVERTIME = re.compile(r"([^x×*/]+)([x×*/])([^x×*/]+)", re.IGNORECASE)


class Overtime(NamedTuple):
    """So many `periods`, each of `seconds` for `moves` moves. One of the counts is 1."""

    seconds: float
    moves: int = 1
    periods: int = 1

    def __str__(self) -> str:
        count = f"{self.moves}/" if self.moves > 1 else f"{self.periods}x"
        return count + write_word(self.seconds)

    @property
    def named(self) -> str:
        """The text of a record's `Overtime` tag, such as `5x30 byo-yomi`."""
        return f"{self} {'Canadian' if self.moves > 1 else 'byo-yomi'}"


@dataclass(frozen=True)
class TimeControl:
    """A player's limits. If none is set, the engine chooses how long to think."""

    base: float | None = None
    increment: float = 0.0
    moves: int = 0
    """After this many moves, `base` is added again. With 0, it must last the whole game."""
    move_time: float | None = None
    nodes: int | None = None
    depth: int | None = None
    overtime: Overtime | None = None

    @property
    def clock(self) -> Clock | None:
        if self.base is None and not self.overtime:
            return None
        return Clock(self.base or 0.0, self.increment, self.moves, *self.overtime or ())

    @property
    def limit(self) -> Limit:
        """The limits on a single search, which leave the clock out."""
        return Limit(self.move_time, self.nodes, self.depth)

    def full_limit(self, players: Iterable[str]) -> Limit:
        """Returns the limits on a search in which any clocks are full, as when a game begins."""
        return self.limit._replace(clocks=dict.fromkeys(players, self.clock) if self.clock else {})

    @property
    def most_seconds(self) -> float:
        """The longest that a search with a full clock may take, or 0 if no time limits it."""
        times = (self.move_time, self.clock and time_to_flag(self.clock))
        return min((time for time in times if time), default=0.0)

    @property
    def time(self) -> str | None:
        """The main time, as `--time` and PGN's `TimeControl` tag write it."""
        if self.base is None:
            return None
        session = f"{self.moves}/" if self.moves else ""
        increment = f"+{write_word(self.increment)}" if self.increment else ""
        return f"{session}{write_word(self.base)}{increment}"

    def scaled(self, factor: float) -> "TimeControl":
        """Returns the limits with every time multiplied, and rounded to whole milliseconds."""

        def scale(seconds: float) -> float:
            return seconds and max(round(seconds * factor, 3), 0.001)

        overtime = self.overtime
        return replace(
            self,
            base=self.base and scale(self.base),
            increment=scale(self.increment),
            move_time=self.move_time and scale(self.move_time),
            overtime=overtime and overtime._replace(seconds=scale(overtime.seconds)),
        )

    def check(self) -> None:
        """Raises `bad-argument` if the parts do not fit together."""
        if self.overtime and self.moves:
            message = "byo-yomi cannot follow a time of MOVES/BASE, which never runs into overtime"
            raise TurnwireError(Code.BAD_ARGUMENT, message)
        if self.base is not None and self.base < 0.001 and not self.overtime:
            message = "time's BASE must be at least 0.001, unless it has an INC or byo-yomi"
            raise TurnwireError(Code.BAD_ARGUMENT, message)

    def __str__(self) -> str:
        terms = {"time": self.time, "byo-yomi": self.overtime and str(self.overtime)}
        words = terms | {"move-time": self.move_time, "nodes": self.nodes, "depth": self.depth}
        given = (f"{key}={write_word(value)}" for key, value in words.items() if value is not None)
        return " ".join(given) or "no limit"


def read_time(name: str, raw: object, *, minutes: bool = True) -> TimeControl:
    """Reads a clock as fastchess and Cute Chess write it, such as `10+0.1`, `1:00+1` or `40/2:30`.

    Read a record's tags with `minutes=False`, because in PGN a colon begins another period.
    """
    found = _TIME.fullmatch(str(raw))
    if not found or (found["minutes"] and not minutes):
        form = "[MOVES/]BASE[+INC], where BASE is SECONDS or MINUTES:SECONDS"
        raise TurnwireError(Code.BAD_ARGUMENT, f"{name} is written {form}, not {shown(raw)}")
    increment = _seconds(f"{name}'s INC", found["increment"] or 0)
    base = _seconds(f"{name}'s BASE", found["seconds"])
    if found["minutes"]:
        base += 60 * _seconds(f"{name}'s MINUTES", found["minutes"])
        base = _seconds(f"{name}'s BASE", round(base, 6))
    moves = 0 if found["moves"] is None else _count(f"{name}'s MOVES", found["moves"])
    return TimeControl(base or increment, increment, moves)


def read_overtime(name: str, raw: object) -> Overtime:
    """Reads byo-yomi written as `5x30`, or Canadian overtime written as `25/600`, as in SGF."""
    found = _OVERTIME.fullmatch(str(raw))
    if not found:
        message = f"{name} is written PERIODSxSECONDS or MOVES/SECONDS, not {shown(raw)}"
        raise TurnwireError(Code.BAD_ARGUMENT, message)
    seconds = _seconds(f"{name}'s SECONDS", found[3].strip(), 0.001)
    if found[2] == "/":
        return Overtime(seconds, moves=_count(f"{name}'s MOVES", found[1].strip()))
    return Overtime(seconds, periods=_count(f"{name}'s PERIODS", found[1].strip()))


def _seconds(name: str, raw: object, least: float = 0) -> float:
    return float(Option(name, "float", minimum=least, maximum=YEAR).read(raw))


def _count(name: str, raw: object) -> int:
    return int(Option(name, "int", minimum=1, maximum=MAX_PLIES).read(raw))
