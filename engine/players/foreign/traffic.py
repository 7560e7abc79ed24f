# cython: wraparound=True
"""The traffic to and from programs: the last lines of each, and the log of them all."""

from collections import deque
from time import gmtime, strftime, time
from typing import TYPE_CHECKING, Any, ClassVar

import cython

from turnwire.engine.support.redaction import conceal_traffic
from turnwire.protocol.sanitize import without_bidi

if not cython.compiled:
    from turnwire.engine.support.intrinsics.cpython import PyMem_Free, PyMem_Realloc
    from turnwire.engine.support.intrinsics.libc import memchr, memcpy

SENT, RECEIVED, STDERR, REMARK = b">", b"<", b"!", b"#"
LAST_LINES = 20
_LAST_WIDTH = 200
_LONGEST_LINE = cython.declare(cython.Py_ssize_t, 1 << 20)
_MOST_BACKLOG = cython.declare(cython.Py_ssize_t, 1 << 25)
"""How many bytes a stalled log may fall behind by, before further lines are dropped."""
_CONTROLS = bytes([*range(9), *range(11, 32), 127])
_MASK_CONTROLS = bytes.maketrans(_CONTROLS, b"?" * len(_CONTROLS))


class _Lines:
    """Formats reads and writes as lines, each with its time, its label and its direction."""

    if TYPE_CHECKING:
        text: Any
        size: int
        capacity: int

    def __init__(self) -> None:
        self.unfinished: dict[tuple[Transcript, bytes], bytes] = {}
        self.second, self.day = -1, b""

    def __dealloc__(self) -> None:
        PyMem_Free(self.text)

    def add(
        self, at: float, label: bytes, direction: bytes, data: bytes, source: "Transcript"
    ) -> None:
        """Adds the whole lines. A remark, even an empty one, ends its source's unfinished lines."""
        if self.unfinished:
            data = self.unfinished.pop((source, direction), b"") + data
            for other in (SENT, RECEIVED, STDERR) if direction is REMARK else ():
                if rest := self.unfinished.pop((source, other), None):
                    self.add(at, label, other, rest + b"\n", source)
        start = cython.cast(cython.p_char, data)
        left: cython.Py_ssize_t = len(data)
        while left:
            end = cython.cast(cython.p_char, memchr(start, ord("\n"), left))
            length: cython.Py_ssize_t = end - start if end else left
            if not end and left < _LONGEST_LINE:
                self.unfinished[source, direction] = start[:left]
                return
            if self.size < _MOST_BACKLOG:
                self.add_line(at, label, direction, start, length)
            start, left = start + length + 1, max(left - length - 1, 0)

    def add_line(
        self,
        at: float,
        label: bytes,
        direction: bytes,
        line: cython.p_char,
        length: cython.Py_ssize_t,
    ) -> None:
        second = cython.cast(cython.longlong, at)
        if second != self.second:
            day = strftime("%Y-%m-%dT%H:%M:%S.000000Z ", gmtime(second))
            self.second, self.day = second, day.encode()
        self.append(self.day, len(self.day))
        microseconds = cython.cast(cython.int, (at - second) * 1e6)
        for place in range(self.size - 3, self.size - 9, -1):
            self.text[place] += microseconds % 10
            microseconds //= 10
        self.append(label, len(label))
        self.append(direction, len(direction))
        self.append(b" ", 1)
        self.append(line, length)
        self.append(b"\n", 1)

    def append(self, data: cython.p_char, length: cython.Py_ssize_t) -> None:
        if self.size + length > self.capacity:
            grown = PyMem_Realloc(self.text, 2 * (self.size + length))
            if not grown:
                raise MemoryError
            self.text, self.capacity = cython.cast(cython.p_char, grown), 2 * (self.size + length)
        memcpy(self.text + self.size, data, length)
        self.size += length

    def take(self) -> str:
        """Returns the lines since the last call, without secrets or control characters."""
        text = cython.cast(cython.p_uchar, self.text)
        has_controls: cython.uchar = 0
        for at in range(self.size):
            byte: cython.uchar = text[at]
            has_controls |= (byte < ord(" ")) & (byte != ord("\n")) | (byte == 127)
        data: bytes = self.text[: self.size]
        self.size = 0
        if has_controls:
            data = data.translate(_MASK_CONTROLS, b"\r")
        return conceal_traffic(without_bidi(data.decode("utf-8", "replace")))


class TrafficLog:
    """The traffic of any number of programs, on its way to a file."""

    default: ClassVar["TrafficLog | None"] = None
    """The log that `--log` has opened in this process."""

    def __init__(self) -> None:
        self.lines = _Lines()

    def take(self) -> bytes:
        """Returns the whole lines since the last call. Any thread may call it."""
        return self.lines.take().encode()


class Transcript:
    """One player's traffic, over all the runs of its program."""

    def __init__(self, name: str = "", log: TrafficLog | None = None) -> None:
        self._recent: deque[tuple[float, bytes, bytes]] = deque(maxlen=2 * LAST_LINES)
        log = log or TrafficLog.default
        self._log = log.lines if log else None
        self.name = name
        self.runs = 0
        """How often the program has been started."""
        self.set_label("")

    def set_label(self, label: str) -> None:
        """Sets the label of the lines from now on, such as the number of their game."""
        self._label = f"[{label}{self.name}] ".encode(errors="replace")

    def note(self, direction: bytes, data: bytes) -> None:
        self._recent.append((at := time(), direction, data))
        if self._log is not None:
            self._log.add(at, self._label, direction, data, self)
        if direction is REMARK and data.startswith(b"started "):
            self.runs += 1

    def last_lines(self) -> str:
        """Returns the last lines, each with its time of day. A long one loses its middle."""
        lines = _Lines()
        for at, direction, data in [*self._recent, (time(), REMARK, b"")]:
            lines.add(at, b"", direction, data, self)
        return "\n".join(map(_abridged, lines.take().split("\n")[-LAST_LINES - 1 : -1]))


def _abridged(line: str) -> str:
    line, half = line.partition("T")[2].replace("Z ", " ", 1), _LAST_WIDTH // 2
    return line if len(line) <= _LAST_WIDTH else f"{line[:half]} ... {line[-half:]}"
