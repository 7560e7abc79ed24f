"""The traffic to and from programs: the last lines of each, and the log of them all.

While clocks run, the bytes are only stored. They are formatted as lines later, in bulk.
"""

import logging
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from time import gmtime, strftime, time
from typing import ClassVar

from turnwire.engine.support.redaction import conceal_traffic
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.sanitize import without_bidi

SENT, RECEIVED, STDERR, REMARK = b">", b"<", b"!", b"#"
LAST_LINES = 20
_LAST_WIDTH = 200
_LONGEST_LINE = 1 << 20
_MOST_BACKLOG = 100_000
"""How many reads and writes a stalled log may fall behind by, before older ones are dropped."""
_FLUSH_SECONDS = 0.1
_CONTROLS = bytes([*range(9), *range(11, 32), 127])
_MASK_CONTROLS = bytes.maketrans(_CONTROLS, b"?" * len(_CONTROLS))

_Note = tuple[float, bytes, bytes, bytes, "Transcript"]
"""One read or write: its time, its label, its direction, its bytes and its transcript."""
_Unfinished = dict[tuple["Transcript", bytes], bytes]

_log = logging.getLogger(__name__)


class TrafficLog:
    """The traffic of any number of programs, on its way to a file."""

    default: ClassVar["TrafficLog | None"] = None
    """The log that `--log` has opened in this process."""

    def __init__(self) -> None:
        self.backlog: deque[_Note] = deque(maxlen=_MOST_BACKLOG)
        self._unfinished: _Unfinished = {}

    def take(self) -> bytes:
        """Returns the whole lines since the last call. One thread at a time may call it."""
        notes = [self.backlog.popleft() for _ in range(len(self.backlog))]
        return _lines(notes, self._unfinished).encode()


class Transcript:
    """One player's traffic, over all the runs of its program."""

    def __init__(self, name: str = "", log: TrafficLog | None = None) -> None:
        self._recent: deque[_Note] = deque(maxlen=2 * LAST_LINES)
        self._log = log or TrafficLog.default
        self.name = name
        self.runs = 0
        """How often the program has been started."""
        self.set_label("")

    def set_label(self, label: str) -> None:
        """Sets the label of the lines from now on, such as the number of their game."""
        self._label = f"[{label}{self.name}]".encode(errors="replace")

    def note(self, direction: bytes, data: bytes) -> None:
        self._recent.append(note := (time(), self._label, direction, data, self))
        if self._log:
            self._log.backlog.append(note)
        if direction is REMARK and data.startswith(b"started "):
            self.runs += 1

    def last_lines(self) -> str:
        """Returns the last lines, each with its time of day. A long one loses its middle."""
        notes = ((at, b"", direction, data, self) for at, _, direction, data, _ in self._recent)
        lines = _lines([*notes, (time(), b"", REMARK, b"", self)], {}).split("\n")[:-1]
        return "\n".join(_abridged(line.partition("T")[2]) for line in lines[-LAST_LINES:])


def _lines(notes: Iterable[_Note], unfinished: _Unfinished) -> str:
    """Formats notes as lines. A remark, even an empty one, ends its program's unfinished lines."""
    parts, second, day = [], 0, b""
    for at, label, direction, data, transcript in notes:
        if at - second >= 1 or at < second:
            second = int(at)
            day = strftime("%Y-%m-%dT%H:%M:%S", gmtime(second)).encode()
        stamp = b"\n%b.%06dZ %b " % (day, (at - second) * 1e6, label)
        if unfinished:
            data = unfinished.pop((transcript, direction), b"") + data
            for other in (SENT, RECEIVED, STDERR) if direction is REMARK else ():
                if rest := unfinished.pop((transcript, other), None):
                    parts.append(stamp + other + b" " + rest)
        if data[-1:] == b"\n":
            data = data[:-1]
        elif len(data) < _LONGEST_LINE:
            data, newline, rest = data.rpartition(b"\n")
            if rest:
                unfinished[transcript, direction] = rest
            if not newline:
                continue
        stamp += direction + b" "
        parts += (stamp, data.replace(b"\n", stamp))
    text = b"".join(parts).translate(_MASK_CONTROLS, b"\r")[1:].decode(errors="replace")
    return text and conceal_traffic(without_bidi(text)) + "\n"


def _abridged(line: str) -> str:
    line, half = line.replace("Z  ", " ", 1), _LAST_WIDTH // 2
    return line if len(line) <= _LAST_WIDTH else f"{line[:half]} ... {line[-half:]}"


@contextmanager
def appending(path: str | os.PathLike[str]) -> Iterator[Callable[[bytes], None]]:
    """Gives a function that appends to a log, which processes may share, until a write fails."""

    def write(data: bytes) -> None:
        try:
            while data and not file.closed:
                data = data[file.write(data) :]
        except OSError as error:
            file.close()
            _log.warning("the log %s has stopped: %s", path, error.strerror)

    try:
        file = open(path, "ab", buffering=0)  # noqa: SIM115
    except OSError as error:
        raise TurnwireError(Code.BAD_FILE, f"cannot write {path}: {error.strerror}") from None
    with file:
        yield write


@contextmanager
def logging_to(path: str | os.PathLike[str] | None) -> Iterator[None]:
    """Logs the traffic of each program that is started in this block, from a thread of its own."""

    def keep_up() -> None:
        while not ended.wait(_FLUSH_SECONDS):
            write(log.take())

    if path is None:
        yield
        return
    log, ended = TrafficLog(), threading.Event()
    with appending(path) as write:
        writer = threading.Thread(target=keep_up, name="log", daemon=True)
        writer.start()
        TrafficLog.default = log
        try:
            yield
        finally:
            TrafficLog.default = None
            ended.set()
            writer.join()
            write(log.take())
