"""Reads a `variants.ini` leniently, and rewrites it in the strict form that the library needs."""

import re
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import NamedTuple

from turnwire.protocol.errors import Code, TurnwireError, shown

_NAME = r"[\w.+-]{1,64}"
_HEADING = re.compile(rf"\[\s*({_NAME})\s*(?::\s*({_NAME})\s*)?\]\s*(?:[#;].*)?", re.ASCII)


class Section(NamedTuple):
    name: str
    parent: str
    rules: dict[str, str]

    def __str__(self) -> str:
        heading = f"{self.name}:{self.parent}" if self.parent else self.name
        return "".join([f"[{heading}]\n", *(f"{k} = {v}\n" for k, v in self.rules.items())])

    def fault(self) -> str | None:
        """Returns an error message for a key that the library would silently ignore, or None."""
        for key in self.rules:
            if key.lower() not in _keys():
                near = get_close_matches(key[:64].lower(), _keys(), 1)
                hint = f"; did you mean {_keys()[near[0]]}?" if near else ""
                return f"the library has no key {shown(key)}{hint}"
        return None


@cache
def _keys() -> dict[str, str]:
    """Returns the library's keys, indexed by their lower-case spelling."""
    text = Path(__file__).with_name("keys.txt").read_text(encoding="utf-8").partition("\n")[2]
    rules, pieces = map(str.split, text.split("\n\n"))
    pieces += [f"customPiece{number}" for number in range(1, 26)]
    regions = [
        f"mobilityRegion{colour}{piece[0].upper()}{piece[1:]}"
        for colour in ("White", "Black")
        for piece in pieces
    ]
    return {key.lower(): key for key in rules + pieces + regions}


def read_ini(text: str) -> list[Section]:
    """Returns the sections of a file. Any text before the first heading is ignored."""
    sections: dict[str, Section] = {}
    rules: dict[str, str] | None = None
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        key, equals, value = map(str.strip, line.partition("="))
        if heading := _HEADING.fullmatch(line):
            if heading[1].lower() in sections:
                raise _line_error(number, f"{heading[1]} is defined twice")
            rules = {}
            sections[heading[1].lower()] = Section(heading[1], heading[2] or "", rules)
        elif line.startswith("["):
            raise _line_error(number, f"a heading is [name] or [name:parent], not {shown(line)}")
        elif rules is not None and line and line[0] not in "#;":
            if not (equals and key.isalnum() and value.expandtabs().isprintable()):
                raise _line_error(number, f"a rule is written key = value, not {shown(line)}")
            is_truth = value.lower() in ("true", "false")
            rules[_keys().get(key.lower(), key)] = value.lower() if is_truth else value
    if not sections:
        raise TurnwireError(Code.BAD_FILE, "it has no variant, which would begin [name:parent]")
    return list(sections.values())


def _line_error(number: int, reason: str) -> TurnwireError:
    return TurnwireError(Code.BAD_FILE, f"line {number}: {reason}")
