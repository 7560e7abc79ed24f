"""Bytes to lines, for every text dialect and both ends."""

from typing import NamedTuple

from turnwire.protocol.errors import Code, TurnwireError

MAX_MESSAGE = 1 << 20
"""The longest line or msgpack message that a server takes, in bytes."""
MAX_REPLY = 1 << 26
"""The longest that a client takes."""
END_OF_INPUT = b"\xc1\x04end of input\x04\xc1"
"""Stands for a half-close where the transport has none (TLS). No UTF-8 text holds 0xC1."""


class Overlong(NamedTuple):
    """Stands for a line past the limit, of which only the beginning was kept."""

    head: str
    limit: int

    @property
    def error(self) -> TurnwireError:
        return too_long(self.limit)


def too_long(limit: int) -> TurnwireError:
    return TurnwireError(Code.LIMIT, f"a message may hold at most {limit} bytes")


class LineReader:
    """Splits at LF, wherever the input was cut. A line loses its CR and byte order mark."""

    def __init__(self, limit: int = MAX_MESSAGE) -> None:
        self._limit = limit
        self._partial = bytearray()
        self._skipping = False

    def feed(self, data: bytes) -> list[str | Overlong]:
        *ends, tail = data.split(b"\n")
        lines: list[str | Overlong] = []
        for end in ends:
            if self._skipping:
                self._skipping = False
            elif self._partial:
                self._partial += end
                lines.append(self._take())
            else:
                lines.append(self._read(end))
        if tail and not self._skipping:
            self._partial += tail
            if len(self._partial) > self._limit:
                self._skipping = True
                lines.append(self._take())
        return lines

    def finish(self) -> list[str | Overlong]:
        """At the end of input: the last line, if it had no LF."""
        return [self._take()] if self._partial else []

    def _take(self) -> str | Overlong:
        line, self._partial = self._partial, bytearray()
        return self._read(line)

    def _read(self, line: bytes | bytearray) -> str | Overlong:
        if len(line) > self._limit:
            return Overlong(line[:64].decode(errors="replace"), self._limit)
        return line.decode(errors="replace").rstrip("\r").lstrip("\ufeff")
