"""The native dialect in msgpack-rpc, for servers and clients."""

from collections.abc import Iterator
from typing import Any

import msgpack

from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.lines import MAX_MESSAGE, MAX_REPLY, too_long
from turnwire.protocol.native.fields import Broadcast
from turnwire.protocol.native.messages import Event, Reply, Request
from turnwire.protocol.words import MAX_WORDS, too_many_words

REQUEST, RESPONSE, NOTIFICATION = 0, 1, 2
_CHUNK = 1 << 14


class MessageReader:
    """Splits a stream into messages. Each is measured first, so a false length costs no memory."""

    def __init__(self, limit: int = MAX_MESSAGE) -> None:
        self._limit = limit
        self._pending = bytearray()
        self._offset = 0
        self._scanner = msgpack.Unpacker(read_size=256, max_buffer_size=limit + 2 * _CHUNK)

    def feed(self, data: bytes) -> Iterator[Any]:
        """Yields complete messages. Raises at a fault, after which no boundary can be found."""
        for start in range(0, len(data), _CHUNK):
            chunk = data[start : start + _CHUNK]
            self._pending += chunk
            self._scanner.feed(chunk)
            try:
                yield from self._complete_messages()
            except (ValueError, TypeError, msgpack.UnpackException) as error:
                cause = str(error) or type(error).__name__
                raise TurnwireError(Code.BAD_ARGUMENT, f"malformed msgpack: {cause}") from None
            if len(self._pending) > self._limit:
                raise too_long(self._limit)

    def _complete_messages(self) -> Iterator[Any]:
        while self._pending:
            try:
                self._scanner.skip()
            except msgpack.OutOfData:
                return
            size = self._scanner.tell() - self._offset
            if size > self._limit:
                raise too_long(self._limit)
            message = bytes(self._pending[:size])
            del self._pending[:size]
            self._offset += size
            yield msgpack.unpackb(message, strict_map_key=False, unicode_errors="replace")


def read_request(message: object) -> Request:
    """Parses a request. A notification has no id, and is carried out but not answered."""
    match message:
        case [0, float(given), name, params] if given.is_integer() and 0 <= given < 2**53:
            return read_request([REQUEST, int(given), name, params])
        case [0, int(number), str() | bytes() as name, list(params)]:
            return _request(number, name, params)
        case [2, str() | bytes() as name, list(params)]:
            return _request(None, name, params)
        case [0, int(number), *_]:
            pass
        case _:
            number = 0
    error = TurnwireError(Code.BAD_ARGUMENT, "a request is [0, id, method, params]")
    return Request(number, "", error=error)


def _request(number: int | None, name: str | bytes, params: list[Any]) -> Request:
    if len(params) > MAX_WORDS:
        return Request(number, _as_text(name), error=too_many_words())
    named = params.pop() if params and isinstance(params[-1], dict) else {}
    return Request(
        number,
        _as_text(name),
        [_as_text(param) for param in params],
        {str(_as_text(key)): _as_text(value) for key, value in named.items()},
    )


def _as_text(value: Any) -> Any:
    """Decodes bytes, since some msgpack libraries send strings as bytes."""
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def write_reply(number: int, value: object) -> bytes:
    return _pack([RESPONSE, number, None, value])


def write_failure(number: int, error: TurnwireError) -> bytes:
    return _pack([RESPONSE, number, [error.code, error.message], None])


def write_event(value: object) -> bytes:
    if not isinstance(value, Broadcast):
        return _pack([NOTIFICATION, "info", value if isinstance(value, list) else [value]])
    if not value.message:
        value.message = _pack([NOTIFICATION, "info", [value]])
    return value.message


def _pack(message: list[object]) -> bytes:
    packed: bytes = msgpack.packb(message, unicode_errors="replace")
    return packed


class RpcCodec:
    """The `ClientCodec` for msgpack."""

    coded_errors = True

    def __init__(self) -> None:
        self._reader = MessageReader(MAX_REPLY)

    def encode(self, request: Request) -> bytes:
        params = list(request.positional)
        if request.named:
            params.append(dict(request.named))
        try:
            data = _pack([REQUEST, request.id, request.name, params])
        except (TypeError, OverflowError) as error:
            raise TurnwireError(Code.BAD_ARGUMENT, f"{request.name}: {error}") from None
        if len(data) > MAX_MESSAGE:  # The server would have to close the connection.
            raise too_long(MAX_MESSAGE)
        return data

    def feed(self, data: bytes) -> Iterator[Reply | Event]:
        for message in self._reader.feed(data):
            match message:
                case [1, int(number), None, value]:
                    yield Reply(number, value)
                case [1, int(number), [str(code), str(text)], _]:
                    yield Reply(number, error=TurnwireError(code, text))
                case [2, "info", list(params)]:
                    yield Event(params)
                case [2, str(), _]:
                    pass  # A later version of the protocol may add events.
                case _:
                    raise TurnwireError(Code.BAD_ARGUMENT, "the peer does not speak msgpack-rpc")
