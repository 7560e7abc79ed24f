"""Reads and writes the lines of UCI, and of UGI, which is UCI for any two-player game."""

import re
from collections.abc import Container, Iterable, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.numbers import centipawns, chances, read_integer, spin_range
from turnwire.protocol.options import Option, Value
from turnwire.protocol.values import Clock, Info, Limit

NULL_MOVE = "0000"
VARIANT = "UCI_Variant"
CHESS960 = "UCI_Chess960"
RULESET = "Ruleset"
"""Our own UGI option. Its value is a ruleset and its options, as `set-ruleset` takes them."""
MULTI_PV = "MultiPV"

_EXTRA_MATE_PLIES = 8
"""The plies added to the depth of `go mate`, since a selective search finds a mate late."""
_EMPTY = "<empty>"
_KINDS = {"int": "spin", "bool": "check", "choice": "combo", "button": "button"}
_OPTION = re.compile(r"option name (.+?) type (spin|check|combo|button|string)(?: (.*))?$")
_SIDES = ("w", "b", "p1", "p2")
_GO_NUMBERS = {"movestogo", "depth", "nodes", "mate", "movetime", "perft"}
_GO_NUMBERS |= {side + field for side in _SIDES for field in ("time", "inc")}
_GO_WORDS = _GO_NUMBERS | {"searchmoves", "ponder", "infinite"}


class Dialect(NamedTuple):
    """UCI or a relative of it. A subclass translates its own lines to and from UCI's.

    Moves and positions are spelt separately, in `engine/players/foreign/spelling.py`.
    """

    hello: str
    ok: str
    new_game: str
    sides: tuple[str, str]
    """The players' prefixes in the clocks of `go`, such as the `w` of `wtime`."""
    names_reply: bool
    """Whether `bestmove` may also name the move to ponder on."""
    variant: str = "chess"
    """The game that the dialect's engines play unless they are told otherwise."""

    def to_uci(self, line: str) -> str:
        """Translates any line other than `go`, from a GUI or an engine, into UCI."""
        return line

    def from_uci(self, line: str) -> str:
        """Translates a UCI line into this dialect, where it may become two lines."""
        return line

    def read_go(self, words: list[str], players: Sequence[str], turn: str) -> "GoCommand":
        return read_go(words, players)

    def write_go(self, limit: Limit, players: Sequence[str], turn: str) -> str:
        return write_go(limit, players, turn, self)


UCI = Dialect("uci", "uciok", "ucinewgame", ("w", "b"), True)
UGI = Dialect("ugi", "ugiok", "uginewgame", ("p1", "p2"), False)
PIKAFISH = UCI._replace(variant="xiangqi")
"""UCI as xiangqi's own engines speak it. They have no `UCI_Variant`, and count ranks from 0."""


def own_dialect(dialect: Dialect, program: str) -> Dialect:
    """Returns the form of a dialect that the program with this `id name` is known to speak."""
    return PIKAFISH if dialect == UCI and program.startswith("Pikafish") else dialect


# What the GUI sends.


class PositionCommand(NamedTuple):
    start: str | None
    """The FEN, or None for `startpos`."""
    moves: list[str]


class GoCommand(NamedTuple):
    limit: Limit
    ponder: bool = False
    perft: int | None = None
    faults: tuple[str, ...] = ()
    """Describes each argument that could not be read. A faulty `go` still gets a `bestmove`."""
    mate: int | None = None
    """The argument of `go mate`, in moves. `limit` holds a depth in its place."""


def read_command(line: str, known: Container[str]) -> tuple[str, list[str]] | None:
    """Returns the first known word and the words after it. UCI skips unknown leading words."""
    words = line.split()
    return next(((word, words[at + 1 :]) for at, word in enumerate(words) if word in known), None)


def read_position(words: list[str]) -> PositionCommand:
    at = words.index("moves") if "moves" in words else len(words)
    if words[:at] == ["startpos"]:
        return PositionCommand(None, words[at + 1 :])
    if at < 2 or words[0] != "fen":
        usage = "position takes startpos or fen FEN, then moves"
        raise TurnwireError(Code.BAD_ARGUMENT, f"{usage}, not {shown(' '.join(words))}")
    return PositionCommand(" ".join(words[1:at]), words[at + 1 :])


def write_position(start: str | None, moves: Iterable[str]) -> str:
    head = "position startpos" if start is None else f"position fen {start}"
    played = " ".join(moves)
    return f"{head} moves {played}" if played else head


def read_go(words: list[str], players: Sequence[str]) -> GoCommand:
    """Parses `go`, with UCI's or UGI's clocks. A limit of zero or less becomes the smallest one."""
    given = {word: value for word, value in pairwise([*words, ""]) if word in _GO_NUMBERS}
    numbers = {word: n for word, value in given.items() if (n := read_integer(value)) is not None}
    ends = players[0], players[-1]
    colours = ("white", "black") if "white" in players and "black" in players else ends
    sides = dict(zip(_SIDES, (*colours, *ends), strict=True))
    clocks = {
        sides[side]: Clock(
            max(numbers[f"{side}time"], 0) / 1000,
            max(numbers.get(f"{side}inc", 0), 0) / 1000,
            max(numbers.get("movestogo", 0), 0),
        )
        for side in sides
        if f"{side}time" in numbers
    }
    bounds = {word: max(number, 1) for word, number in numbers.items()}
    listed = words[words.index("searchmoves") + 1 :] if "searchmoves" in words else []
    limit = Limit(
        time=bounds["movetime"] / 1000 if "movetime" in bounds else None,
        nodes=bounds.get("nodes"),
        depth=bounds.get("depth")
        or (2 * bounds["mate"] + _EXTRA_MATE_PLIES if "mate" in bounds else None),
        clocks=clocks,
        endless="infinite" in words,
        only=tuple(takewhile(lambda word: word not in _GO_WORDS, listed)),
    )
    faults = [f"{w} needs a whole number, not {shown(given[w])}" for w in given if w not in numbers]
    return GoCommand(
        limit, "ponder" in words, numbers.get("perft"), tuple(faults), bounds.get("mate")
    )


def write_go(limit: Limit, players: Sequence[str], turn: str, dialect: Dialect) -> str:
    line, clocks = "go", limit.clocks
    if clocks:
        increments, has_increment = "", dialect is UGI
        for side, player in zip(dialect.sides, players, strict=True):
            if clock := clocks.get(player):
                line += f" {side}time {millis(clock.remaining)}"
                increments += f" {side}inc {round(clock.increment * 1000)}"
                has_increment = has_increment or clock.increment != 0
        if has_increment:
            line += increments
        if turn in clocks and clocks[turn].moves:
            line += f" movestogo {clocks[turn].moves}"
    if limit.time is not None:
        line += f" movetime {millis(limit.time)}"
    if limit.depth is not None:
        line += f" depth {limit.depth}"
    if limit.nodes is not None:
        line += f" nodes {limit.nodes}"
    if limit.endless and line == "go":
        line += " infinite"
    return f"{line} searchmoves {' '.join(limit.only)}" if limit.only else line


def millis(seconds: float) -> int:
    """Returns milliseconds that fit 32 bits, and at least 1, since engines take 0 for no limit."""
    count = round(seconds * 1000)
    return 1 if count < 1 else count if count < 2**31 else 2**31 - 1


def read_setoption(words: list[str]) -> tuple[str, str]:
    """Returns the option's name and its value, which is empty for a button."""
    at = words.index("value") if "value" in words else len(words)
    if at < 2 or words[0] != "name":
        raise TurnwireError(Code.BAD_ARGUMENT, "setoption takes name NAME [value VALUE]")
    value = " ".join(words[at + 1 :])
    return " ".join(words[1:at]), "" if value == _EMPTY else value


def write_setoption(option: Option, value: Value) -> str:
    head = f"setoption name {option.name}"
    return head if option.kind == "button" else f"{head} value {_write_value(value)}"


def _write_value(value: Value | None) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return _EMPTY if value in (None, "") else str(value)


# What the engine sends.


def read_option(line: str) -> Option | None:
    """Returns the option that a line declares, or None."""
    match = _OPTION.match(" ".join(line.split()))
    if not match:
        return None
    name, kind, rest = match[1], match[2], match[3] or ""
    fields = dict(pairwise(rest.split()))
    default = rest.removeprefix("default").strip()
    if kind == "spin":
        start, low, high = (read_integer(fields.get(key)) for key in ("default", "min", "max"))
        return Option(name, "int", start, minimum=low, maximum=high)
    if kind == "check":
        return Option(name, "bool", default.lower() == "true")
    if kind == "combo":
        default, *choices = f" {default}".split(" var ")
        return Option(name, "choice", default.strip() or None, choices=tuple(choices))
    if kind == "string":
        return Option(name, "text", "" if default == _EMPTY else default)
    return Option(name, "button")


def write_option(option: Option) -> str:
    line = f"option name {option.name} type {_KINDS.get(option.kind, 'string')}"
    if option.kind == "button":
        return line
    if option.kind == "int":
        return line + " default {} min {} max {}".format(*spin_range(option))
    choices = "".join(f" var {choice}" for choice in option.choices)
    return f"{line} default {_write_value(option.default)}{choices}"


def write_info(info: Info, *, wdl: bool = False) -> list[str]:
    """Returns an `info` line for each variation."""
    depth = f"depth {1 if info.depth is None else info.depth}"
    if info.seldepth is not None:
        depth += f" seldepth {info.seldepth}"
    speed = int(info.nodes / max(info.seconds, 0.001))
    work = f"nodes {info.nodes} nps {speed} time {int(info.seconds * 1000)}"
    lines = []
    for rank, line in enumerate(info.lines, 1):
        score = f"cp {centipawns(line)}" if line.mate is None else f"mate {line.mate}"
        if wdl and (thousandths := chances(line)):
            score += " wdl {} {} {}".format(*thousandths)
        moves = f" pv {' '.join(line.moves)}" if line.moves else ""
        lines.append(f"info {depth} multipv {rank} score {score} {work}{moves}")
    return lines


def write_string(message: str) -> str:
    return f"info string {' '.join(message.split())}"


def write_bestmove(move: str, ponder: str | None = None) -> str:
    return f"bestmove {move} ponder {ponder}" if ponder else f"bestmove {move}"
