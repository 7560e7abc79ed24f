"""Reads level files leniently. A file holds several levels, each as one line or as a grid."""

import re

from turnwire.engine.games.five_elements.levels.lines import (
    Ending,
    Field,
    Part,
    Rows,
    Title,
    fault,
    read_parts,
    without_remark,
)
from turnwire.engine.games.five_elements.rules.board import LevelBoard
from turnwire.engine.games.five_elements.rules.position import (
    MAX_SIDE,
    NAMES,
    USUAL_DRAIN,
    PositionError,
    read_fields,
)
from turnwire.engine.rules.families import Level
from turnwire.protocol.errors import shown

FORMAT = "five-elements 1"

_PROSE = ("name", "text")
_IGNORED = ("author", "date", "comment", "note")
_SYNONYMS = {"title": "name", "level": "name"}
_KEYS = frozenset({*_PROSE, *_IGNORED, *_SYNONYMS, *Ending._fields, "par", "format", "position"})


class _PartialLevel:
    """A level that is still being read. Each row and field remembers its line number."""

    def __init__(self) -> None:
        self.rows: list[tuple[int, str]] = []
        self.fields: dict[str, tuple[int, str]] = {}
        self.title = ""
        self.closed = False
        """Whether something has followed the rows, so that another row starts another level."""

    def level(self, number: int) -> Level:
        if not self.rows:
            key, (line, _) = next(iter(self.fields.items()))
            raise fault(line, f"this {key} belongs to no board")
        rows = [row for _, row in self.rows]
        hand = re.sub(r"[ ,;]|^none$", "", self._field("hand").lower()) or "-"
        goal, drain = self._field("goal", "clear"), self._field("drain", str(USUAL_DRAIN))
        try:
            position = read_fields(rows, hand, _goal_code(goal), drain)
            LevelBoard(position)
        except PositionError as error:
            part = error.part
            line, _ = self.rows[part] if isinstance(part, int) else self.fields[part]
            raise fault(line, error.message) from None
        if "goal" not in self.fields:
            raise fault(self.rows[-1][0], "the board needs HAND GOAL DRAIN, or a goal: line")
        name = self._field("name") or self.title or f"Level {number}"
        return Level(name, str(position), self._par(), self._field("text"))

    def _field(self, key: str, default: str = "") -> str:
        return self.fields[key][1] if key in self.fields else default

    def _par(self) -> int | None:
        if "par" not in self.fields:
            return None
        line, par = self.fields["par"]
        if not re.fullmatch(r"[0-9]{1,6}", par):
            raise fault(line, f"par must be a whole number, not {shown(par)}")
        return int(par)


class _Reader:
    """Decides where one level ends and the next begins. Fields may come before or after rows."""

    def __init__(self) -> None:
        self.levels: list[Level] = []
        self._level = _PartialLevel()

    def read(self, line: int, part: Part) -> None:
        match part:
            case Rows(rows):
                if self._level.closed:
                    self.finish()
                self._level.rows += [(line, row) for row in rows]
                if len(self._level.rows) > MAX_SIDE:
                    self.finish()
            case Title(text):
                if self._level.rows:
                    self.finish()
                self._level.title = text
            case Ending():
                for key, value in part._asdict().items():
                    self._set(line, key, value)
            case Field(key, value):
                self._read_field(line, _SYNONYMS.get(key, key), value)
            case None:
                self._level.closed = bool(self._level.rows)
                if self._level.rows and "goal" in self._level.fields:
                    self.finish()

    def finish(self) -> None:
        if self._level.rows or self._level.fields:
            self.levels.append(self._level.level(len(self.levels) + 1))
        self._level = _PartialLevel()

    def _read_field(self, line: int, key: str, value: str) -> None:
        if key == "format":
            if re.sub("[,;]", " ", value.lower()) != FORMAT:
                raise fault(line, f"the format is {shown(value)}; this program reads {FORMAT}")
        elif key not in _IGNORED:
            if key in self._level.fields and self._level.rows:
                self.finish()
            self._set(line, key, value if key in _PROSE else without_remark(value))

    def _set(self, line: int, key: str, value: str) -> None:
        if key in self._level.fields:
            raise fault(line, f"the level already has its {key}")
        self._level.fields[key] = line, value
        self._level.closed = bool(self._level.rows)


def read_levels(text: str) -> list[Level]:
    reader = _Reader()
    for line, part in read_parts(text, _KEYS):
        reader.read(line, part)
    reader.finish()
    if not reader.levels:
        raise fault(1, "there is no level here; one looks like @.A1../..x.F1 - clear:F 3")
    return reader.levels


def write_level(level: Level) -> str:
    """Returns the text of one level, which `read_levels` can read back."""
    fields = {"name": level.name, "text": level.text, "par": level.par}
    lines = [f"{key}: {value}" for key, value in fields.items() if value not in ("", None)]
    return "\n".join([*lines, level.position, ""])


def _goal_code(text: str) -> str:
    """Converts a goal to its code: `Make Fire 2` to `make:F2`, and `yin yang` to `yin-yang`."""
    letters = {name.lower(): element for element, name in NAMES.items()}
    words = re.sub("yin[ _]?yang", "yin-yang", text.lower())
    kind, *rest = re.split("[ ,:]+", re.sub("|".join(letters), lambda m: letters[m[0]], words))
    return f"{kind}:{''.join(rest).upper()}" if rest else kind
