"""Level files, read as people type them: one line or a grid to a level, several to a file."""

import re
from collections.abc import Iterator
from itertools import pairwise

from turnwire.engine.games.families import Level
from turnwire.engine.games.five_elements.board import Board
from turnwire.engine.games.five_elements.position import (
    MAX_SIDE,
    USUAL_DRAIN,
    PositionError,
    read_fields,
)
from turnwire.protocol.errors import Code, TurnwireError, shown

FORMAT = "five-elements 1"
MAX_LINE = 100_000

_FIELDS = ("name", "text", "par", "hand", "goal", "drain", "format")
_CREDITS = ("author", "date", "comment", "note")
_SYNONYMS = {"title": "name", "level": "name", "version": "format"}
_FIELD = re.compile(r"([a-z]{3,})\s*[:=]\s*(.*)", re.IGNORECASE)
_BARE_FIELD = re.compile(r"(par|hand|goal|drain)\s+(\S+|(?:\w\d[\s,]*)+)", re.IGNORECASE)
_WORD = re.compile(r"(?:(?![xX])[^\W\d]){3}")
_CELLS = re.compile(r"[.…@/#]|[a-z]\d|^(?:x+|[-–—])$", re.IGNORECASE)
_NUMBERING = re.compile(r"#*\s*\d+[.):]?")
_GAP = re.compile(r"[\s,;|]+")
_RULER = re.compile(r"[-=_*~\s]{3,}|```\w*|[,;\s]*")
_REMARK = re.compile(r"\s(?://|[;#]\s*(?=[^\W\dxX]{2})(?!clear|only:|make:|yin|harmony))")
_ENDS_AS_POSITION = re.compile(
    r"(?:[-–—]|\w\d)[\s,;|]+(?:clear|only|make|yin|harmony)\S*\s*\d*$", re.IGNORECASE
)


class _Draft:
    """A level as far as it has been read. Each row and field remembers its line."""

    def __init__(self) -> None:
        self.rows: list[tuple[int, str]] = []
        self.fields: dict[str, tuple[int, str]] = {}
        self.title = ""
        self.closed = False
        """Whether something has followed the rows, so that another row starts another level."""

    def field(self, key: str, default: str = "") -> str:
        return self.fields[key][1] if key in self.fields else default

    def level(self, number: int) -> Level:
        if not self.rows:
            key, (line, _) = next(iter(self.fields.items()))
            raise _fault(line, f"this {key} belongs to no board")
        rows = [row for _, row in self.rows]
        hand = _GAP.sub("", self.field("hand"))
        goal = re.sub(r"\b[\s,]+\b", "", re.sub(r"\s*:\s*", ":", self.field("goal", "clear")))
        drain = self.field("drain", str(USUAL_DRAIN))
        try:
            position = read_fields(rows, "-" if hand in ("", "none") else hand, goal, drain)
            Board(position)
        except PositionError as error:
            part = error.part
            line, _ = self.rows[part] if isinstance(part, int) else self.fields[part]
            raise _fault(line, error.message) from None
        if "goal" not in self.fields:
            raise _fault(self.rows[-1][0], "the board needs HAND GOAL DRAIN, or a goal: line")
        name = self.field("name") or self.title or f"Level {number}"
        return Level(name, str(position), self._par(), self.field("text"))

    def _par(self) -> int | None:
        if "par" not in self.fields:
            return None
        line, par = self.fields["par"]
        if not re.fullmatch(r"[0-9]{1,6}", par):
            raise _fault(line, f"par must be a whole number, not {shown(par)}")
        return int(par)


class _Reader:
    def __init__(self) -> None:
        self.levels: list[Level] = []
        self.draft = _Draft()

    def finish(self) -> None:
        if self.draft.rows or self.draft.fields:
            self.levels.append(self.draft.level(len(self.levels) + 1))
        self.draft = _Draft()

    def read(self, number: int, line: str) -> None:
        if not line:
            self.draft.closed = bool(self.draft.rows)
            if self.draft.rows and "goal" in self.draft.fields:
                self.finish()
        elif field := _FIELD.fullmatch(line) or _BARE_FIELD.fullmatch(line):
            key = field[1].lower()
            self._field(number, _SYNONYMS.get(key, key), field[2])
        elif _is_board(line):
            self._board(number, _REMARK.split(line)[0])
        else:
            if self.draft.rows:
                self.finish()
            self.draft.title = line

    def _field(self, number: int, key: str, value: str) -> None:
        if key == "format":
            if " ".join(value.lower().split()) not in (FORMAT, FORMAT.split()[-1]):
                raise _fault(number, f"the format is {shown(value)}; this program reads {FORMAT}")
        elif key in _FIELDS:
            if key in self.draft.fields:
                if not self.draft.rows:
                    raise _fault(number, f"the level already has its {key}")
                self.finish()
            prose = key in ("name", "text")
            self.draft.fields[key] = number, value if prose else _REMARK.split(value)[0].strip()
            self.draft.closed = bool(self.draft.rows)
        elif key not in _CREDITS:
            raise _fault(number, f"no field {shown(key)}; fields: {', '.join(_FIELDS)}")

    def _board(self, number: int, line: str) -> None:
        """Rows, or `HAND GOAL DRAIN`, or one and then the other."""
        words = [word for word in _GAP.split(re.sub(r"\s*:\s*", ":", line)) if word]
        goal_at = next((i for i, word in enumerate(words) if _is_goal(word)), None)
        if goal_at is not None and (goal_at == 0 or len(words) != goal_at + 2):
            raise _fault(number, f"a level ends with HAND GOAL DRAIN: {shown(line)}")
        cells, ending = (words, []) if goal_at is None else (words[:-3], words[-3:])
        if ending and _is_rows(ending[0]):
            raise _fault(number, "the hand is missing before the goal; write - for none")
        if cells and self.draft.closed:
            self.finish()
        if cells:
            rows = "".join(cells).removesuffix("/").split("/", MAX_SIDE)
            self.draft.rows += [(number, row) for row in rows]
        for key, value in zip(("hand", "goal", "drain"), ending, strict=False):
            if key in self.draft.fields:
                raise _fault(number, f"the level already has its {key}")
            self._field(number, key, value)
        if len(self.draft.rows) > MAX_SIDE:
            self.finish()


def read_levels(text: str) -> list[Level]:
    reader = _Reader()
    for number, line in _lines(text):
        reader.read(number, line)
    reader.finish()
    if not reader.levels:
        raise _fault(1, "there is no level here; one looks like @.A1../..x.F1 - clear:F 3")
    return reader.levels


def write_level(level: Level) -> str:
    """One level, as `read_levels` reads it back."""
    fields = {"name": level.name, "text": level.text, "par": level.par}
    lines = [f"{key}: {value}" for key, value in fields.items() if value not in ("", None)]
    return "\n".join([*lines, level.position, ""])


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines but for comments. A ruler counts as blank, and double spacing as none."""
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))]
    double_spaced = not any(above and below for above, below in pairwise(lines))
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            raise _fault(number, f"a line holds at most {MAX_LINE} characters")
        line = " ".join(line.split())
        if double_spaced and not line and lines[number - 2]:
            continue
        if _RULER.fullmatch(line):
            yield number, ""
        elif not _is_comment(line):
            yield number, line


def _is_comment(line: str) -> bool:
    """`#` is a wall too, so it opens a comment only before words or a whole level."""
    if not line.startswith("#"):
        return line.startswith((";", "//"))
    if _ENDS_AS_POSITION.search(line):
        return line.startswith("# ") and len(line.split()) == 5
    return bool(_WORD.search(line) or _NUMBERING.fullmatch(line))


def _is_board(line: str) -> bool:
    first = _GAP.split(line)[0]
    if _NUMBERING.fullmatch(first):
        return False
    looks_like_cells = _CELLS.search(first) and not _WORD.search(first)
    return bool(looks_like_cells or _is_rows(first) or _ENDS_AS_POSITION.search(line))


def _is_rows(word: str) -> bool:
    return bool(re.search(r"^[.@]|[.@][.@/]|/[.@]", word)) and not word.endswith("...", 4)


def _is_goal(word: str) -> bool:
    return bool(_WORD.match(word)) and not re.search(r"[.@/]", word)


def _fault(line: int, message: str) -> TurnwireError:
    return TurnwireError(Code.BAD_FILE, f"line {line}: {message}")
