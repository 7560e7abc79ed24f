"""The front end of the native dialect in text, which is also GTP."""

import logging
from collections.abc import Iterator
from typing import Any

from turnwire.protocol.command import Command, Shape
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.lines import LineReader
from turnwire.protocol.native import text
from turnwire.protocol.native.messages import Request
from turnwire.server.dialects.native import Call, NativeFrontend
from turnwire.server.frontend import Channel

log = logging.getLogger(__name__)


class TextFrontend(NativeFrontend):
    def __init__(self, connection: Channel) -> None:
        super().__init__(connection)
        self._lines = LineReader()
        self._streaming: Shape | None = None
        """The shape of the events, while a streamed reply is open."""

    def decode(self, data: bytes) -> Iterator[Call]:
        for line in self._lines.feed(data) if data else self._lines.finish():
            request = text.read_request(line)
            interrupt = request is None and isinstance(line, str) and text.is_interrupt(line)
            if call := self.arrived(request, stop=interrupt):
                yield call

    def encode(self, call: Call, command: Command, value: Any) -> bytes:
        body = text.write_value(command.reply, value)
        if self._streaming:
            self._streaming = None
            return text.write_stream_lines(body, last=True)
        return text.write_reply(call.request.id, body)

    def refuse(self, item: Call, error: TurnwireError) -> None:
        if self._streaming:
            self._streaming = None
            self.write(text.write_stream_failure(error))
            return
        if self.session.local and item.command and error.code in item.command.fixed:
            log.warning("%s", error)  # GTP's fixed text hides the cause.
        self.write(text.write_failure(item.request.id, item.command, error))

    def announce(self, error: TurnwireError) -> None:
        self.refuse(Call(Request(None, "")), error)

    def open_stream(self) -> None:
        self._streaming = self.running.streams or Shape.EMPTY
        self.connection.held += text.write_stream_head(self.running.request.id)
        if self.task:  # Otherwise `pump` is under way, and ends by writing.
            self.write(b"")

    def emit(self, value: Any) -> None:
        if self._streaming and value and self.connection.writable:
            self.write(text.write_event(self._streaming, value))
