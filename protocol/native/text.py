"""The native dialect in text, at the server's end. Its framing is that of GTP 2."""

import json
import re
from collections.abc import Callable
from typing import Any

from turnwire.protocol.command import Command, Shape
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.lines import Overlong
from turnwire.protocol.native.fields import Broadcast
from turnwire.protocol.native.messages import Request
from turnwire.protocol.table import COMMANDS
from turnwire.protocol.words import MAX_WORDS, read_words, write_fields, write_word

UNKNOWN = "unknown command"

_SABAKI_ARGUMENTS = re.compile(r" *[A-Za-z]+ +[0-9]+")
"""Sabaki has its own `analyze COLOUR CENTISECONDS`, which these arguments tell from ours."""
_BARE_REQUESTS: dict[str | Overlong, Request] = {name: Request(None, name) for name in COMMANDS}
_CONTROL = dict.fromkeys([*range(9), *range(10, 32), 127]) | {9: " "}


def is_interrupt(line: str) -> bool:
    """Tells whether a line is GoGui's request to stop, which GTP treats as a comment."""
    return line.startswith("#") and line[1:].strip() == "interrupt"


def read_request(line: str | Overlong) -> Request | None:
    """Parses a line. Returns None for a line with no command, which gets no reply."""
    if request := _BARE_REQUESTS.get(line):
        return request
    if isinstance(line, Overlong):
        head = read_request(line.head)
        return Request(head.id if head else None, "", error=line.error)
    if not line.isprintable():
        line = line.translate(_CONTROL)
    name, _, rest = line.partition("#")[0].strip().partition(" ")
    if not name:
        return None
    number = None
    if name.isdigit() and name.isascii() and len(name) <= 18:
        number = int(name)
        name, _, rest = rest.lstrip().partition(" ")
    command = COMMANDS.get(name)
    if not rest or command is None:  # A wrapped program may know a command that we do not.
        return Request(number, name, rest.split(maxsplit=MAX_WORDS) if rest else ())
    if command.usage in ("POSITION", "RULES"):
        return Request(number, name, [rest.strip()])
    if command.usage == "TOKEN" and '"' not in rest:  # A base64 token may end in `=`.
        return Request(number, name, rest.split())
    if name == "analyze" and _SABAKI_ARGUMENTS.fullmatch(rest):
        return Request(number, "sabaki-analyze", rest.split())
    try:
        return Request(number, name, *read_words(rest))
    except TurnwireError as error:
        return Request(number, name, error=error)


def write_value(shape: Shape, value: Any) -> str:
    """Returns the text of a reply. It has no empty line, since that would end the reply."""
    return _WRITERS[shape](value)


def _write_text(text: str) -> str:
    if text.isprintable():
        return text
    first, *others = (line.translate(_CONTROL) for line in text.split("\n"))
    return "\n".join([first, *filter(str.strip, others)])


_WRITERS: dict[Shape, Callable[[Any], str]] = {
    Shape.EMPTY: lambda _: "",
    Shape.VALUE: write_word,
    Shape.WORD: write_word,
    Shape.WORDS: lambda words: " ".join(map(write_word, words)),
    Shape.RECORD: write_fields,
    Shape.RECORDS: lambda rows: "\n".join(map(write_fields, rows)),
    Shape.JSON: json.JSONEncoder(separators=(",", ":")).encode,
    Shape.TEXT: _write_text,
    Shape.LINES: lambda lines: _write_text("\n".join(lines)),
}


def write_reply(number: int | None, text: str, mark: str = "=") -> bytes:
    label = "" if number is None else number
    return f"{mark}{label}{' ' if text else ''}{text}\n\n".encode(errors="replace")


def write_failure(number: int | None, command: Command | None, error: TurnwireError) -> bytes:
    if error.code == Code.UNKNOWN_COMMAND:
        return write_reply(number, UNKNOWN, "?")
    text = command.fixed.get(error.code, error.message) if command else error.message
    return write_reply(number, _write_text(text), "?")


def write_stream_head(number: int | None) -> bytes:
    """Opens a reply whose lines will follow one by one."""
    return b"=\n" if number is None else b"=%d\n" % number


def write_stream_lines(text: str, *, last: bool = False) -> bytes:
    return (text + "\n" * (bool(text) + last)).encode(errors="replace")


def write_event(shape: Shape, value: Any) -> bytes:
    if not isinstance(value, Broadcast):
        return write_stream_lines(write_value(shape, value))
    if not value.line:
        value.line = write_stream_lines(write_value(shape, value))
    return value.line


def write_stream_failure(error: TurnwireError) -> bytes:
    """Ends a streamed reply with an error, although it opened as a success."""
    fields = write_fields({"error": error.code, "message": error.message})
    return write_stream_lines(fields, last=True)
