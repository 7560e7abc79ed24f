"""Classifies the lines of a level file, however they were typed."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from turnwire.protocol.errors import Code, TurnwireError, shown

MAX_LINE = 5000

_FIELD = re.compile(r"([a-z]{3,}) ?[:=][ ,;]*(.*)", re.IGNORECASE)
_BARE_FIELD = re.compile(r"(par|hand|goal|drain)[ ,;]+(\S+|(?:\w\d[ ,]*)+)", re.IGNORECASE)
_LABELLED = re.compile(r"(?:\d+[.):]|([^:@/]+):) (.+)")
_WORD = re.compile(r"(?:(?![xX])[^\W\d]){3}")
_PIECE_OR_MARK = re.compile(r"[.…@/#]|[a-z]\d|^(?:x+|[-–—])$", re.IGNORECASE)
_SURELY_CELLS = re.compile(r"^[.@]|[.@][@/]|[/@][.@]")
_NUMBERING = re.compile(r"#* ?\d+[.):]?")
_COLUMN_NAMES = re.compile(r"a b(?: [c-p])*", re.IGNORECASE)
_GAP = re.compile(r"[ ,;|]+")
_RULER = re.compile(r"[-=_*~+| ]{3,}|```\w*|[,; ]*")
_REMARK = re.compile(r" (?://|[;#] ?(?=[^\W\dx]{2})(?!clear|only:|make:|yin|harmony))", re.I)
_ENDING = re.compile(r"(?:[-–—]|\w\d)[ ,;|]+(?:clear|only|make|yin|harmony)\S* ?\d*$", re.I)


class Field(NamedTuple):
    key: str
    value: str


class Rows(NamedTuple):
    rows: list[str]


class Title(NamedTuple):
    text: str


class Ending(NamedTuple):
    hand: str
    goal: str
    drain: str


Part = Field | Rows | Title | Ending | None
"""None stands for a blank line."""


def fault(line: int, message: str) -> TurnwireError:
    return TurnwireError(Code.BAD_FILE, f"line {line}: {message}")


def read_parts(text: str, keys: frozenset[str]) -> Iterator[tuple[int, Part]]:
    """Yields the parts of a file with their line numbers. `keys` are the allowed fields."""
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))]
    double_spaced = not any(above and below for above, below in pairwise(lines))
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            raise fault(number, f"a line holds at most {MAX_LINE} characters")
        if double_spaced and not line and lines[number - 2]:
            continue
        line = " ".join(line.split()).rstrip(",; ")
        if len(line) > 1 and line[0] == line[-1] and line[0] in '"`':
            line = line.strip(line[0])
        if _RULER.fullmatch(line):
            yield number, None
        elif not _is_comment(line):
            yield from ((number, part) for part in _read_line(number, line, keys))


def _read_line(number: int, line: str, keys: frozenset[str]) -> Iterator[Part]:
    field = _FIELD.fullmatch(line) or _BARE_FIELD.fullmatch(line)
    label = _LABELLED.fullmatch(line)
    if field and field[1].lower() in keys:
        key = field[1].lower()
        if key == "position":
            yield from _read_board(number, field[2])
        else:
            yield Field(key, field[2])
    elif label and len(label[2].split()) >= 4 and _ENDING.search(label[2]):
        yield Title(label[1] or "")
        yield from _read_board(number, label[2])
    elif field:
        raise fault(number, f"no field {shown(field[1])}; fields: {', '.join(sorted(keys))}")
    elif _is_board(line):
        yield from _read_board(number, line)
    else:
        yield Title(line)


def _read_board(number: int, line: str) -> Iterator[Part]:
    """Yields the rows on a line, its `HAND GOAL DRAIN` ending, or both."""
    words = _GAP.split(re.sub(" ?: ?", ":", without_remark(line)).strip(",;| "))
    goals = [i for i, word in enumerate(words) if _WORD.match(word) and not {*word} & {*".@/"}]
    if goals and (goals[0] == 0 or len(words) != goals[0] + 2):
        raise fault(number, f"a level ends with HAND GOAL DRAIN: {shown(line)}")
    cells, ending = (words[:-3], words[-3:]) if goals else (words, [])
    if ending and {*ending[0]} & {*".@/"}:
        raise fault(number, "the hand is missing before the goal; write - for none")
    if len(cells) > 1 and cells[0].isdecimal():  # the row's number, on one side or both
        cells = cells[1 : -1 if cells[-1] == cells[0] else None]
    if cells:
        yield Rows("".join(cells).removesuffix("/").split("/"))
    if ending:
        yield Ending(*ending)


def without_remark(line: str) -> str:
    return _REMARK.split(line)[0].strip()


def _is_comment(line: str) -> bool:
    """Returns whether a line is a comment. `#` is also a wall, so words or a level must follow."""
    if not line.startswith("#"):
        return line.startswith((";", "//")) or bool(_COLUMN_NAMES.fullmatch(line))
    if _ENDING.search(line):
        return line.startswith("# ") and len(line.split()) == 5
    if re.match(r"#+[ ,]*(?:[.@]|[a-z]\d)", line, re.IGNORECASE):
        line = without_remark(line)
    return bool(_WORD.search(line) or _NUMBERING.fullmatch(line))


def _is_board(line: str) -> bool:
    """Returns whether a line is a board rather than a title, by its first word or its ending."""
    words = _GAP.split(line.lstrip("| "))
    first = words[1] if len(words) > 1 and words[0].isdecimal() else words[0]
    if _NUMBERING.fullmatch(first):
        return False
    plausible = _PIECE_OR_MARK.search(first) and not _WORD.search(first)
    return bool(plausible or _SURELY_CELLS.search(first) or _ENDING.search(line))
