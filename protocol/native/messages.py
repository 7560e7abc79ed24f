"""The messages of the native dialect, which are the same in text and in msgpack."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from turnwire.protocol.errors import TurnwireError


class Request(NamedTuple):
    id: int | None
    name: str
    positional: Sequence[object] = ()
    named: Mapping[str, object] = {}
    error: TurnwireError | None = None
    """Set if the request could not be parsed. The server then refuses it with this error."""


class Reply(NamedTuple):
    id: int | None
    value: Any = None
    error: TurnwireError | None = None


class Event(NamedTuple):
    """A progress report for the oldest request that has no reply yet."""

    value: Any


class ClientCodec(Protocol):
    """The client's end of the native dialect, in either encoding."""

    coded_errors: bool
    """Whether a failure carries its code and cause. If not, `last-error` fetches them."""

    def encode(self, request: Request) -> bytes: ...

    def feed(self, data: bytes) -> Iterable[Reply | Event]:
        """Returns the messages that the bytes complete. Raises if the stream is beyond repair."""
