"""The front end of the native dialect in msgpack."""

from collections.abc import Iterator
from typing import Any

from turnwire.protocol.command import Command
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.native import rpc
from turnwire.protocol.native.messages import Request
from turnwire.server.dialects.native import Call, NativeFrontend
from turnwire.server.frontend import Channel


class RpcFrontend(NativeFrontend):
    def __init__(self, connection: Channel) -> None:
        super().__init__(connection)
        self._reader: rpc.MessageReader | None = rpc.MessageReader()
        self._fault: TurnwireError | None = None

    def decode(self, data: bytes) -> Iterator[Call]:
        try:
            for message in self._reader.feed(data) if self._reader else ():
                if call := self.arrived(rpc.read_request(message)):
                    yield call
        except TurnwireError as error:
            self._reader, self._fault = None, error
            if call := self.arrived(Request(0, "", error=error)):
                yield call

    def encode(self, call: Call, command: Command, value: Any) -> bytes:
        return b"" if call.request.id is None else rpc.write_reply(call.request.id, value)

    def refuse(self, item: Call, error: TurnwireError) -> None:
        if item.request.id is not None:
            self.write(rpc.write_failure(item.request.id, error))
        if self._fault and item.request.error is self._fault:
            self.connection.close()  # The start of the next message cannot be found.

    def announce(self, error: TurnwireError) -> None:
        self.write(rpc.write_failure(0, error))

    def open_stream(self) -> None:
        """Does nothing, since in msgpack each event is a message of its own."""

    def emit(self, value: Any) -> None:
        if value and self.connection.writable:
            self.write(rpc.write_event(value))
