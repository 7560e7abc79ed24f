"""The text dialect: GTP 2 framing, for both ends."""

import json
import re
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from turnwire.protocol.command import Command, Shape
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.lines import MAX_REPLY, LineReader, Overlong, too_long
from turnwire.protocol.messages import Event, Reply, Request
from turnwire.protocol.table import COMMANDS
from turnwire.protocol.words import read_record, read_value, read_words, write_record, write_word

_CONTROL = dict.fromkeys([*range(9), *range(10, 32), 127]) | {9: " "}
_HEAD = re.compile(r"([=?])([0-9]{0,18})(?![0-9])[ \t]*(.*)", re.DOTALL)
_UNKNOWN = "unknown command"


# The server's end.


def is_interrupt(line: str) -> bool:
    """GoGui's request to stop, which to GTP is a comment."""
    return line.startswith("#") and line[1:].strip() == "interrupt"


def read_request(line: str | Overlong) -> Request | None:
    """None for a line with no command on it, which gets no reply."""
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
    if not rest or command is None:
        return Request(number, name)
    if command.usage == "POSITION":
        return Request(number, name, [rest.strip()])
    if command.usage == "TOKEN" and '"' not in rest:  # base64 ends in `=`
        return Request(number, name, rest.split())
    try:
        return Request(number, name, *read_words(rest))
    except TurnwireError as error:
        return Request(number, name, error=error)


def write_value(shape: Shape, value: Any) -> str:
    """A reply's text. It holds no empty line, since one would end the reply."""
    match shape:
        case Shape.EMPTY:
            return ""
        case Shape.VALUE | Shape.WORD:
            return write_word(value)
        case Shape.WORDS:
            return " ".join(map(write_word, value))
        case Shape.RECORD:
            return write_record(value)
        case Shape.RECORDS:
            return "\n".join(map(write_record, value))
        case Shape.JSON:
            return json.dumps(value, separators=(",", ":"))
    text: str = value if shape is Shape.TEXT else "\n".join(value)
    if text.isprintable():
        return text
    first, *others = (line.translate(_CONTROL) for line in text.split("\n"))
    return "\n".join([first, *filter(str.strip, others)])


def write_reply(number: int | None, text: str, mark: str = "=") -> bytes:
    label = "" if number is None else number
    return f"{mark}{label}{' ' if text else ''}{text}\n\n".encode(errors="replace")


def write_failure(number: int | None, command: Command | None, error: TurnwireError) -> bytes:
    if error.code == Code.UNKNOWN_COMMAND:
        return write_reply(number, _UNKNOWN, "?")
    text = command.fixed.get(error.code, error.message) if command else error.message
    return write_reply(number, write_value(Shape.TEXT, text), "?")


def write_stream_head(number: int | None) -> bytes:
    """Opens a reply whose lines follow one by one."""
    return b"=\n" if number is None else b"=%d\n" % number


def write_stream_lines(text: str, *, last: bool = False) -> bytes:
    return (text + "\n" * (bool(text) + last)).encode(errors="replace")


def write_stream_failure(error: TurnwireError) -> bytes:
    """Ends a reply that had opened as a success."""
    record = write_record({"error": error.code, "message": error.message})
    return write_stream_lines(record, last=True)


# The controller's end.


class Response(NamedTuple):
    id: int | None
    ok: bool
    text: str


class ResponseReader:
    """Assembles GTP responses from lines, which come without their line ends."""

    def __init__(self) -> None:
        self._head: re.Match[str] | None = None
        self._lines: list[str] = []
        self._size = 0

    @property
    def inside(self) -> bool:
        """Whether a response has opened. Any other line is chatter, and is ignored."""
        return self._head is not None

    def feed(self, line: str, *, keep: bool = True) -> Response | None:
        """The response that this line completes. Of lines not kept, only the last remains."""
        if self._head is None:
            self._head = _HEAD.match(line)
            self._lines, self._size = [self._head[3]] if self._head else [], 0
        elif not line.strip():
            (mark, number, _), self._head = self._head.groups(), None
            text = "\n".join(self._lines).strip("\n").rstrip()
            return Response(int(number) if number else None, mark == "=", text)
        elif keep:
            self._lines.append(line)
            self._size += len(line) + 64
            if self._size > MAX_REPLY:
                raise too_long(MAX_REPLY)
        else:
            self._lines = [line]
        return None


def write_request(request: Request) -> bytes:
    command = COMMANDS.get(request.name)
    if command and command.usage == "POSITION":
        words = [str(word) for word in request.plain]
    else:
        words = [write_word(word) for word in request.plain]
    label = [] if request.id is None else [str(request.id)]
    line = " ".join([*label, request.name, *words, write_record(request.named)]).rstrip()
    if "#" in line or not line.isprintable():
        raise TurnwireError(Code.BAD_ARGUMENT, f"{shown(line)} cannot be sent as one text line")
    return line.encode() + b"\n"


def read_reply_value(shape: Shape, text: str) -> Any:
    match shape:
        case Shape.EMPTY:
            return None
        case Shape.VALUE:
            return read_value(text)
        case Shape.WORD:
            return "".join(read_words(text).plain[:1])
        case Shape.WORDS:
            return read_words(text).plain
        case Shape.RECORD:
            return read_record(text)
        case Shape.RECORDS:
            return [read_record(line) for line in text.splitlines()]
        case Shape.LINES:
            return text.splitlines()
        case Shape.TEXT:
            return text
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise TurnwireError(Code.BAD_ARGUMENT, f"{shown(text)} is not JSON") from None


class TextCodec:
    """A `ClientCodec`. Replies are matched to requests by their order."""

    coded_errors = False

    def __init__(self) -> None:
        self._lines = LineReader(MAX_REPLY)
        self._reader = ResponseReader()
        self._waiting: deque[Request] = deque()

    def encode(self, request: Request) -> bytes:
        data = write_request(request)
        self._waiting.append(request)
        return data

    def feed(self, data: bytes) -> Iterator[Reply | Event]:
        for line in self._lines.feed(data):
            if isinstance(line, Overlong):
                raise line.error
            if not self._waiting:
                continue
            command = COMMANDS.get(self._waiting[0].name)
            streams = command.streams if command else None
            if streams and self._reader.inside and line.startswith(("rank=", "info ")):
                yield Event(read_reply_value(streams, line))
            elif response := self._reader.feed(line):
                yield _reply(self._waiting.popleft().id, command, response)


def _reply(number: int | None, command: Command | None, response: Response) -> Reply:
    if not response.ok:
        fixed = {text: code for code, text in command.fixed.items()} if command else {}
        code = (fixed | {_UNKNOWN: Code.UNKNOWN_COMMAND}).get(response.text, Code.ENGINE_REFUSED)
        return Reply(number, error=TurnwireError(code, response.text))
    if command and command.streams and response.text.startswith("error="):
        record = read_words(response.text).named
        return Reply(number, error=TurnwireError(record["error"], record.get("message", "")))
    return Reply(number, read_reply_value(command.reply if command else Shape.TEXT, response.text))
