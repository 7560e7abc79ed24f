"""What the native dialects carry, whichever the encoding."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from turnwire.protocol.errors import TurnwireError


class Request(NamedTuple):
    id: int | None
    name: str
    plain: Sequence[object] = ()
    named: Mapping[str, object] = {}
    error: TurnwireError | None = None
    """Set where the request could not be read, and is to be refused."""


class Reply(NamedTuple):
    id: int | None
    value: Any = None
    error: TurnwireError | None = None


class Event(NamedTuple):
    """Progress of the oldest request that has no reply yet."""

    value: Any


class ClientCodec(Protocol):
    """The client's end of a native dialect."""

    coded_errors: bool
    """False where a failure's code and cause must be fetched with `last-error`."""

    def encode(self, request: Request) -> bytes: ...

    def feed(self, data: bytes) -> Iterable[Reply | Event]:
        """Raises `TurnwireError` if the stream is beyond repair."""
