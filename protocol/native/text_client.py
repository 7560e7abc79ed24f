"""The native dialect in text, and therefore also GTP, at the client's end."""

import json
import re
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from turnwire.protocol.command import Command, Shape
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.lines import MAX_REPLY, LineReader, Overlong, too_long
from turnwire.protocol.native.messages import Event, Reply, Request
from turnwire.protocol.native.text import UNKNOWN
from turnwire.protocol.table import COMMANDS
from turnwire.protocol.words import read_fields, read_value, read_words, write_fields, write_word

_HEAD = re.compile(r"([=?])([0-9]{0,18})(?![0-9])[ \t]*(.*)", re.DOTALL)


class Response(NamedTuple):
    id: int | None
    ok: bool
    text: str


class ResponseReader:
    """Assembles GTP responses from lines that have lost their line ends."""

    def __init__(self) -> None:
        self._head: re.Match[str] | None = None
        self._lines: list[str] = []
        self._size = 0

    @property
    def inside(self) -> bool:
        """Whether a response is open. Lines outside any response are ignored."""
        return self._head is not None

    def feed(self, line: str) -> Response | None:
        """Returns the response that the line completes, if any."""
        if self._head is None:
            self._head = _HEAD.match(line)
            self._lines, self._size = [self._head[3]] if self._head else [], 0
        elif not line.strip():
            (mark, number, _), self._head = self._head.groups(), None
            text = "\n".join(self._lines).strip("\n").rstrip()
            return Response(int(number) if number else None, mark == "=", text)
        else:
            self._lines.append(line)
            self._size += len(line) + 64
            if self._size > MAX_REPLY:
                raise too_long(MAX_REPLY)
        return None


def write_request(request: Request) -> bytes:
    command = COMMANDS.get(request.name)
    if command and command.usage == "POSITION":
        words = [str(word) for word in request.positional]
    else:
        words = [write_word(word) for word in request.positional]
    label = [] if request.id is None else [str(request.id)]
    line = " ".join([*label, request.name, *words, write_fields(request.named)]).rstrip()
    if "#" in line or not line.isprintable():
        raise TurnwireError(Code.BAD_ARGUMENT, f"{shown(line)} cannot be sent as one text line")
    return line.encode() + b"\n"


def _read_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise TurnwireError(Code.BAD_ARGUMENT, f"{shown(text)} is not JSON") from None


_READERS: dict[Shape, Callable[[str], Any]] = {
    Shape.EMPTY: lambda _: None,
    Shape.VALUE: read_value,
    Shape.WORD: lambda text: "".join(read_words(text).positional[:1]),
    Shape.WORDS: lambda text: read_words(text).positional,
    Shape.RECORD: read_fields,
    Shape.RECORDS: lambda text: [read_fields(line) for line in text.splitlines()],
    Shape.JSON: _read_json,
    Shape.TEXT: str,
    Shape.LINES: str.splitlines,
}


def read_reply_value(shape: Shape, text: str) -> Any:
    return _READERS[shape](text)


class TextCodec:
    """The `ClientCodec` for text. It matches replies to requests by their order."""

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
        code = (fixed | {UNKNOWN: Code.UNKNOWN_COMMAND}).get(response.text, Code.ENGINE_REFUSED)
        return Reply(number, error=TurnwireError(code, response.text))
    if command and command.streams and response.text.startswith("error="):
        fields = read_words(response.text).named
        return Reply(number, error=TurnwireError(fields["error"], fields.get("message", "")))
    return Reply(number, read_reply_value(command.reply if command else Shape.TEXT, response.text))
