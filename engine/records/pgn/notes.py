"""Clocks and evaluations in comments, as the `[%clk 0:01:30]` commands that chess sites use."""

import re
from collections.abc import Iterable, Iterator

from turnwire.engine.records.reading import number, read_evaluation
from turnwire.engine.records.record import Entry, Evaluation
from turnwire.engine.records.writing import decimal, known, one_line

_COMMAND = re.compile(r"\[%(clk|emt|eval|winrate|depth|nodes|player)\s([^\[\]]*+)\]", re.IGNORECASE)


def write_comment(text: str, commands: Iterable[str] = ()) -> list[str]:
    """The tokens of a comment. PGN cannot escape braces, so they become brackets."""
    text = one_line(text).replace("{", "(").replace("}", ")")
    text = _COMMAND.sub(lambda command: f"[ {command[0][1:]}", text)
    tokens = [*commands, *text.split()]
    if tokens:
        tokens[0] = "{" + tokens[0]
        tokens[-1] += "}"
    return tokens


def write_commands(ply: Entry, *, is_white: bool) -> Iterator[str]:
    values = known(ply.evaluation if is_white else _reversed(ply.evaluation))
    if "mate" in values or "score" in values:
        value = f"#{values['mate']}" if "mate" in values else f"{values['score'] / 100:.2f}"
        yield f"[%eval {value},{values.pop('depth')}]" if "depth" in values else f"[%eval {value}]"
    for name in ("winrate", "depth", "nodes"):
        if name in values:
            yield f"[%{name} {decimal(values[name])}]"
    for name, seconds in (("clk", ply.clock), ("emt", ply.seconds)):
        if seconds is not None:
            minutes, milliseconds = divmod(round(max(seconds, 0) * 1000), 60_000)
            rest = f"{milliseconds / 1000:06.3f}".rstrip("0").rstrip(".")
            yield f"[%{name} {minutes // 60}:{minutes % 60:02}:{rest}]"


def read_comments(comments: list[str]) -> tuple[str, dict[str, str]]:
    """The prose, and the commands by name."""
    text = " ".join(comments)
    commands = {name.lower(): value.strip() for name, value in _COMMAND.findall(text)}
    return " ".join(_COMMAND.sub(" ", text).split()), commands


def annotate(ply: Entry, commands: dict[str, str], *, is_white: bool) -> Entry:
    value, _, depth = commands.get("eval", "").partition(",")
    pawns = number(value)
    fields = {"depth": depth, **commands, "score": None if pawns is None else pawns * 100}
    evaluation = read_evaluation(fields | {"mate": value[1:] if value[:1] == "#" else None})
    return ply._replace(
        clock=_seconds(commands.get("clk", "")),
        seconds=_seconds(commands.get("emt", "")),
        evaluation=evaluation if is_white else _reversed(evaluation),
    )


def _seconds(clock: str) -> float | None:
    total = 0.0
    for part in map(number, clock.split(":", 2)):
        if part is None:
            return None
        total = total * 60 + part
    return round(total, 6)


def _reversed(evaluation: Evaluation | None) -> Evaluation | None:
    """From the other side: PGN's evaluations are White's."""
    if evaluation is None:
        return None
    score, mate, winrate, *_ = evaluation
    winrate = None if winrate is None else round(1 - winrate, 6)
    return evaluation._replace(score=score and -score, mate=mate and -mate, winrate=winrate)
