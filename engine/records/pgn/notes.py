"""Clocks, evaluations and marks in PGN's comments, written as commands like `[%clk 0:01:30]`."""

import re
from collections.abc import Iterable, Iterator

from turnwire.engine.records.marks import (
    COLOURS,
    AnnotationMark,
    read_marks,
    sort_marks,
    write_mark,
)
from turnwire.engine.records.reading import evaluation_of, read_number
from turnwire.engine.records.record import Evaluation, RecordedPly, for_opponent
from turnwire.engine.records.writing import decimal, one_line

_COMMAND = re.compile(
    r"\[%(clk|emt|eval|winrate|depth|nodes|player|csl|cal|marks)\s([^\[\]]*+)\]", re.IGNORECASE
)
_MARK_COMMANDS = {"csl": ",", "cal": ",", "marks": " "}
"""The commands that hold marks, each with the separator between its marks."""
_COLOURS = dict(zip("GRYB", COLOURS, strict=True))
_DRAWING = re.compile(r"\b([GRYB])([a-h][1-8])([a-h][1-8])?\b")

Notes = tuple[float | None, float | None, Evaluation | None, tuple[AnnotationMark, ...]]
"""A ply's clock, seconds, evaluation and marks."""


def write_comment(text: str, commands: Iterable[str] = ()) -> list[str]:
    """Returns the tokens of a comment. PGN cannot escape braces, so they become brackets."""
    tokens = list(commands)
    if text:
        text = one_line(text).replace("{", "(").replace("}", ")")
        tokens += _COMMAND.sub(lambda command: f"[ {command[0][1:]}", text).split()
    if tokens:
        tokens[0] = "{" + tokens[0]
        tokens[-1] += "}"
    return tokens


def write_commands(ply: RecordedPly, *, is_white: bool) -> list[str]:
    evaluation = ply.evaluation if is_white else for_opponent(ply.evaluation)
    commands = _write_evaluation(evaluation) if evaluation else []
    if ply.clock is not None:
        commands.append(f"[%clk {_write_clock(ply.clock)}]")
    if ply.seconds is not None:
        commands.append(f"[%emt {_write_clock(ply.seconds)}]")
    if ply.marks:
        commands += _write_marks(ply.marks)
    return commands


def _write_evaluation(evaluation: Evaluation) -> list[str]:
    score, mate, winrate, depth, nodes = evaluation
    commands, others = [], {"winrate": winrate, "depth": depth, "nodes": nodes}
    if mate is not None or score is not None:
        value = f"#{mate}" if mate is not None else f"{(score or 0) / 100:.2f}"
        commands.append(f"[%eval {value}]" if depth is None else f"[%eval {value},{depth}]")
        del others["depth"]
    for name, figure in others.items():
        if figure is not None:
            commands.append(f"[%{name} {decimal(figure)}]")
    return commands


def _write_clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000) if seconds > 0 else 0, 60_000)
    clock = "%d:%02d:%06.3f" % (minutes // 60, minutes % 60, milliseconds / 1000)  # noqa: UP031
    return clock.rstrip("0").rstrip(".")


def _write_marks(marks: Iterable[AnnotationMark]) -> Iterator[str]:
    spelled = list(map(_write_mark, marks))
    for name, separator in _MARK_COMMANDS.items():
        words = [word for command, word in spelled if command == name]
        if words:
            yield f"[%{name} {separator.join(words)}]"


def _write_mark(mark: AnnotationMark) -> tuple[str, str]:
    """Returns a mark's command and word. Only circles and arrows on 8x8 have a standard form."""
    word = f"{(mark.colour or 'green')[0].upper()}{mark.cell}{mark.to}"
    if _read_drawings(word) == [mark]:
        return "cal" if mark.to else "csl", word
    return "marks", write_mark(mark)


def _read_drawings(words: str) -> list[AnnotationMark]:
    return [
        AnnotationMark("arrow" if to else "circle", cell, to, colour=_COLOURS[colour])
        for colour, cell, to in _DRAWING.findall(words)
    ]


def read_comments(comments: list[str]) -> tuple[str, dict[str, str]]:
    """Returns the prose of a move's comments, and their commands by name."""
    parts = _COMMAND.split(" ".join(comments))
    commands: dict[str, str] = {}
    for place in range(1, len(parts), 3):
        name, value = parts[place].lower(), parts[place + 1].strip()
        is_more = name in commands and name in _MARK_COMMANDS
        commands[name] = f"{commands[name]} {value}" if is_more else value
    return " ".join(" ".join(parts[::3]).split()), commands


def read_commands(commands: dict[str, str], *, is_white: bool) -> Notes:
    """Returns what a move's commands say of it."""
    get = commands.get
    value, _, depth = get("eval", "").partition(",")
    mate, pawns = (value[1:], None) if value[:1] == "#" else (None, read_number(value))
    score = None if pawns is None else pawns * 100
    evaluation = evaluation_of(score, mate, get("winrate"), get("depth", depth), get("nodes"))
    marks: tuple[AnnotationMark, ...] = ()
    if not commands.keys().isdisjoint(_MARK_COMMANDS):
        drawn = _read_drawings(f"{get('csl', '')} {get('cal', '')}")
        marks = sort_marks([*drawn, *read_marks(get("marks", ""))])
    clock, seconds = _read_clock(get("clk")), _read_clock(get("emt"))
    return clock, seconds, evaluation if is_white else for_opponent(evaluation), marks


def _read_clock(clock: str | None) -> float | None:
    if not clock:
        return None
    total = 0.0
    for part in map(read_number, clock.split(":", 2)):
        if part is None:
            return None
        total = total * 60 + part
    return round(total, 6)
