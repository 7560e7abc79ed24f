"""Splits bytes into lines, for the servers and clients of every text dialect."""

from typing import NamedTuple

from turnwire.protocol.errors import Code, TurnwireError

MAX_MESSAGE = 1 << 20
"""The longest line or msgpack message that a server accepts, in bytes."""
MAX_REPLY = 1 << 26
"""The longest reply that a client accepts, in bytes."""
END_OF_INPUT = b"\xc1\x04end of input\x04\xc1"
"""Replaces a half-close on TLS, which has none. UTF-8 text never contains the byte 0xC1."""
BRIDGE = "#bridge"
"""The first word of the lines that pass between a bridge and a server, which no GUI sees."""


class Overlong(NamedTuple):
    """A line that was longer than the limit. Only its beginning was kept."""

    head: str
    limit: int

    @property
    def error(self) -> TurnwireError:
        return too_long(self.limit)


def too_long(limit: int) -> TurnwireError:
    return TurnwireError(Code.LIMIT, f"a message may hold at most {limit} bytes")


class LineReader:
    """Splits a stream at each LF, and strips a line's CR and byte order mark."""

    def __init__(self, limit: int = MAX_MESSAGE) -> None:
        self._limit = limit
        self._partial = bytearray()
        self._skipping = False

    def feed(self, data: bytes) -> list[str | Overlong]:
        is_whole = data.endswith(b"\n") and not (self._partial or self._skipping)
        if is_whole and len(data) <= self._limit and data.isascii() and b"\r" not in data:
            return [*data[:-1].decode().split("\n")]
        *ends, tail = data.split(b"\n")
        lines: list[str | Overlong] = []
        for end in ends:
            if self._skipping:
                self._skipping = False
            elif self._partial:
                self._partial += end
                lines.append(self._take_partial())
            else:
                lines.append(self._decode(end))
        if tail and not self._skipping:
            self._partial += tail
            if len(self._partial) > self._limit:
                self._skipping = True
                lines.append(self._take_partial())
        return lines

    def finish(self) -> list[str | Overlong]:
        """Returns the last line of the input, if no LF ended it."""
        return [self._take_partial()] if self._partial else []

    def _take_partial(self) -> str | Overlong:
        line, self._partial = self._partial, bytearray()
        return self._decode(line)

    def _decode(self, line: bytes | bytearray) -> str | Overlong:
        if len(line) > self._limit:
            return Overlong(line[:64].decode(errors="replace"), self._limit)
        return line.decode(errors="replace").rstrip("\r").lstrip("\ufeff")
