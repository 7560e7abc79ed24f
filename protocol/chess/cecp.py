"""Reads and writes the lines of CECP 2, XBoard's protocol, for GUIs and engines."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.numbers import centipawns, read_integer, spin_range
from turnwire.protocol.options import Option, Value
from turnwire.protocol.values import Clock, Info, Line, Outcome

ORTHODOX = "normal"
"""CECP's name for orthodox chess."""
NAMES = {"chess": ORTHODOX, "chess960": "fischerandom"}
"""CECP's names for the variants that UCI names differently."""
_KNOWN = """3check asean atomic berolina capablanca caparandom courier crazyhouse fischerandom
    giveaway gothic grand janus knightmate losers makruk nocastle normal seirawan shatranj shogi
    spartan suicide xiangqi"""
KNOWN = frozenset(_KNOWN.split())
"""The variants whose rules XBoard knows, and which therefore need no `setup` line."""
PASS = "@@@@"

_MATE = 100_000
_RESULTS = {"white": "1-0", "black": "0-1", None: "1/2-1/2"}
_FEATURE = re.compile(r'(?<!\S)(\w+)=(?:"([^"]*)"|(\S*))')
_OPTION = re.compile(r"(.+?) -(button|save|reset|check|spin|slider|combo|string|file|path)\b ?(.*)")
_SECONDS = r"([0-9]{1,9}(?:\.[0-9]*)?)"
_LEVEL = re.compile(rf"([0-9]{{1,9}}) {_SECONDS}(?::{_SECONDS})?(?:[^ 0-9.:]\S*)? {_SECONDS}")
_THINKING = re.compile(r"\s*([0-9]+)([.&+-]?)\s+([-+]?[0-9]+)\s+([0-9]+)\s+([0-9]+)(?!\S)(.*)")
_MOVE = re.compile(r"(?:move|[0-9]+\.? ?\.\.\.)\s+(\S+)")
_BARE_MOVE = re.compile(r"(?:[A-Z]?[a-h]?[1-8]?x?[a-h][1-8]=?[A-Za-z]?|O-O(?:-O)?)[+#]?")
_REFUSAL = re.compile(
    r"(?:illegal|invalid) move|error \((?:ambiguous|illegal) move\)", re.IGNORECASE
)
_ERROR = re.compile(r"error ?\(.*?\) ?:(.*)", re.IGNORECASE)
_BAD_POSITION = re.compile(r"tellusererror illegal position", re.IGNORECASE)


# What the GUI sends.


def looks_like_move(word: str) -> bool:
    """Tells whether a word that is not a command may be a move sent without `usermove`."""
    return _BARE_MOVE.fullmatch(word) is not None


def join_legs(move: str) -> str:
    """Rewrites a move of several legs as a single move from its origin to its last square."""
    return move[:2] + move.rpartition(",")[2][2:] if "," in move else move


def read_level(text: str) -> Clock:
    """Parses the arguments of `level`, and returns the clock at the start of the time control."""
    match = _LEVEL.fullmatch(" ".join(text.split()))
    if not match:
        raise TurnwireError(Code.BAD_ARGUMENT, "level takes MOVES MINUTES[:SECONDS] INCREMENT")
    return Clock(float(match[2]) * 60 + float(match[3] or 0), float(match[4]), int(match[1]))


def write_level(clock: Clock) -> str:
    minutes, seconds = divmod(max(1, round(clock.remaining)), 60)
    base = f"{minutes}:{seconds:02}" if seconds else minutes
    return f"level {clock.moves} {base} {clock.increment:g}"


def write_time(command: Literal["time", "otim"], seconds: float) -> str:
    return f"{command} {max(1, int(seconds * 100))}"


def write_setting(option: Option, value: Value) -> str:
    if option.kind == "button":
        return f"option {option.name}"
    return f"option {option.name}={int(value) if option.kind == 'bool' else value}"


def write_fen(fen: str, variant: str) -> str:
    """Rewrites a FEN in XBoard's letters. In xiangqi the horse is `H`, and the elephant `E`."""
    board, space, rest = fen.partition(" ")
    letters = str.maketrans("NBnb", "HEhe") if variant == "xiangqi" else {}
    return board.translate(letters) + space + rest


def write_edit(fen: str) -> list[str]:
    """Returns the `edit` commands that set up a FEN, for an engine that lacks `setboard`."""
    ranks = fen.split()[0].partition("[")[0].split("/")
    top = 9 if len(ranks) == 10 else len(ranks)
    pieces = [
        (letter, f"{chr(ord('a') + file)}{top - row}")
        for row, rank in enumerate(ranks)
        for file, letter in enumerate(re.sub("[0-9]+", lambda run: "." * int(run[0]), rank))
    ]
    white = [letter + square for letter, square in pieces if letter.isupper()]
    black = [letter.upper() + square for letter, square in pieces if letter.islower()]
    return ["edit", "#", *white, "c", *black, "."]


# What the engine sends.


class CecpReply(NamedTuple):
    kind: Literal["move", "resign", "result", "refusal", "pong"]
    text: str
    """The move, the result's code or the pong's number. For other kinds, the whole line."""


def read_reply(line: str) -> CecpReply | None:
    """Parses an engine's line. Returns None for thinking and for lines that a referee ignores."""
    line = line.strip()
    first, _, rest = line.partition(" ")
    if match := _MOVE.match(line):
        return CecpReply("move", match[1])
    if first == "pong":
        return CecpReply("pong", rest.strip())
    if first in _RESULTS.values():
        return CecpReply("resign", line) if "resign" in rest.lower() else CecpReply("result", first)
    if first == "resign":
        return CecpReply("resign", line)
    return CecpReply("refusal", line) if _REFUSAL.match(line) else None


def read_error(line: str) -> list[str]:
    """Returns the words of the command that `Error (TYPE): COMMAND` refuses, or else no words."""
    match = _ERROR.match(line.strip())
    return match[1].split() if match else []


def refuses_position(line: str) -> bool:
    """Tells whether a line is the specification's answer to an unplayable `setboard`."""
    return _BAD_POSITION.match(line.strip()) is not None


def is_claim(line: str) -> bool:
    """Tells whether a line ends the game, by claiming a result or by resigning."""
    reply = read_reply(line)
    return reply is not None and reply.kind in ("result", "resign")


def moved(lines: Iterable[str]) -> str:
    """Returns the move that these lines announce, with all its legs, or an empty string."""
    replies = filter(None, map(read_reply, lines))
    return "".join(reply.text for reply in replies if reply.kind == "move")


def read_features(line: str) -> list[tuple[str, str]]:
    """Returns the names and values on a `feature` line, and nothing for any other line."""
    if not line.lstrip().startswith("feature"):
        return []
    return [(name, quoted or bare) for name, quoted, bare in _FEATURE.findall(line)]


def write_features(features: Mapping[str, int | str]) -> str:
    def quoted(value: int | str) -> str:
        return str(value) if isinstance(value, int) else '"{}"'.format(value.replace('"', "'"))

    return " ".join(["feature", *(f"{name}={quoted(value)}" for name, value in features.items())])


def read_option(text: str) -> Option | None:
    """Parses the value of an `option` feature."""
    match = _OPTION.match(text)
    if not match:
        return None
    name, kind, rest = match.groups()
    if kind in ("spin", "slider"):
        default, minimum, maximum = map(read_integer, [*rest.split(), "", "", ""][:3])
        return Option(name, "int", default, minimum=minimum, maximum=maximum)
    if kind == "check":
        return Option(name, "bool", rest.strip() == "1")
    if kind == "combo":
        marked = [choice.strip() for choice in rest.split("///") if choice.strip()]
        choices = tuple(choice.removeprefix("*") for choice in marked)
        current = [choice[1:] for choice in marked if choice.startswith("*")] or choices
        return Option(name, "choice", current[0], choices=choices) if choices else None
    is_text = kind in ("string", "file", "path")
    return Option(name, "text", rest) if is_text else Option(name, "button")


def write_option(option: Option, *, spaces: bool = False) -> str:
    """Declares an option. Unless `spaces`, its name is hyphenated: python-chess reads one word."""
    match option.kind:
        case "int":
            control = "spin {} {} {}".format(*spin_range(option))
        case "bool":
            control = f"check {int(bool(option.default))}"
        case "choice":
            marked = (f"*{each}" if each == option.default else each for each in option.choices)
            control = f"combo {' /// '.join(marked)}"
        case "button":
            control = "button"
        case _:
            control = f"string {'' if option.default is None else option.default}"
    name = option.name if spaces else option.name.replace(" ", "-")
    return write_features({"option": f"{name} -{control}"})


def read_thinking(line: str) -> Info | None:
    """Parses thinking output. The variation is left as written, with any SAN and move numbers."""
    match = _THINKING.match(line)
    if not match:
        return None
    depth, score, time, nodes = (read_integer(match[group]) or 0 for group in (1, 3, 4, 5))
    words = tuple(match[6].rpartition("\t")[2].split())
    if abs(score) < _MATE:
        variation = Line(words, score)
    else:
        variation = Line(words, mate=score - _MATE if score > 0 else score + _MATE)
    return Info(nodes, time if match[2] else time / 100, depth, lines=(variation,))


def score_of(line: Line) -> int:
    """Returns a line's score in centipawns. A mate lies beyond every other score."""
    if line.mate is None:
        return centipawns(line)
    return line.mate + (_MATE if line.mate > 0 else -_MATE)


def write_thinking(info: Info) -> list[str]:
    """Returns a line of thinking output for each variation, with the best one last."""
    work = f"{int(info.seconds * 100)} {info.nodes}"
    return [
        f"{info.depth or 1} {score_of(line)} {work} {' '.join(line.moves)}"
        for line in reversed(info.lines)
        if line.moves
    ]


def write_result(outcome: Outcome) -> str:
    """Returns an engine's claim of a result. A GUI sends the same text after `result`."""
    how = f"{outcome.winner.capitalize()} wins" if outcome.winner else "Draw"
    return f"{_RESULTS[outcome.winner]} {{{how} by {outcome.reason}}}"


def write_move(move: str, via: str | None = None) -> list[str]:
    """Returns a line for each leg of a move. With `via`, a first leg captures on that square."""
    legs = f"{move[:2]}{via},{via}{move[2:]}" if via else move
    return [f"move {leg}" for leg in legs.replace(",", ", ").split()]


def write_setup(
    pictures: str, board: str, fen: str, pieces: Iterable[tuple[str, str]]
) -> list[str]:
    """Returns the lines that define a variant. `board` is its size and parent: `8x8+0_fairy`."""
    setup = f"setup ({pictures}) {board} {fen}"
    return [setup, *(f"piece {letter} {moves}" for letter, moves in pieces)]


def write_highlight(colours: Mapping[str, str], columns: Sequence[str], rows: Sequence[str]) -> str:
    """Returns the line that marks squares with XBoard's colour letters. `rows` start at the top."""

    def rank(row: str) -> str:
        runs = groupby(colours.get(column + row) for column in columns)
        return "".join("".join(map(str, run)) if mark else str(len([*run])) for mark, run in runs)

    return f"highlight {'/'.join(map(rank, rows))}"
