"""The lines that cross a program's pipes, with a way round the event loop for quick answers."""

from collections.abc import Callable
from typing import Any, TypeVar

import cython

from turnwire.engine.players.foreign.traffic import RECEIVED, SENT

if not cython.compiled:
    from turnwire.engine.players.foreign.traffic import Transcript
    from turnwire.engine.support.intrinsics.libc import memchr
    from turnwire.engine.support.intrinsics.monotonic import now
    from turnwire.engine.support.intrinsics.pipes import read_pipe, wait_for_either, write_pipe

T = TypeVar("T")

MAX_UNREAD = 1 << 20
"""The most bytes kept of an unfinished line, or of output that nobody awaits."""
_WAIT_MILLISECONDS = cython.declare(cython.int, 5)
"""How long a silent program may hold up the event loop.

A shorter wait would cost more, because the system must then set a timer ahead of its next tick.
"""
_LONGEST_REPLY = cython.declare(cython.double, 0.001)
"""A program that is still printing after this many seconds is left to the event loop."""


class Pipes:
    """Writes to a program, and keeps its output until that is read as lines.

    The event loop's transports own the pipes. After `_bypass_loop`, this class also uses the pipes
    directly, and leaves to the transports whatever cannot be done at once.
    """

    def __init__(self, transcript: Transcript | None) -> None:
        self.alive = False
        self._transcript = transcript
        self._unread, self._start_of_unread = b"", 0
        self._is_direct = False

    def send(self, *lines: str) -> None:
        self.write("\n".join([*lines, ""]).encode("utf-8", "replace"))

    def write(self, data: bytes) -> None:
        """Writes to stdin. This never fails: whoever awaits an answer notices a dead program."""
        if self._transcript is not None:
            self._transcript.note(SENT, data)
        if not self.alive or self._stdin.is_closing():
            return
        written: cython.Py_ssize_t = 0
        if self._is_direct and not self._stdin.get_write_buffer_size():
            written = max(write_pipe(self._input, data, len(data)), 0)
        if written < len(data):
            self._stdin.write(data[written:])

    def answer_at_once(self, read: Callable[[str], T | None]) -> T | None:
        """Passes lines to `read` until it returns a value. Returns None if that takes a while.

        This spares a quick program's answer the event loop, with its futures and timers.
        """
        buffer = cython.declare("char[16384]")
        if not self._is_direct or self._stdout.is_closing():
            return None
        until = now() + _LONGEST_REPLY
        while True:
            with cython.nogil:  # Stderr ends the wait too, so that it never fills up.
                is_ready = wait_for_either(self._output, self._errors, _WAIT_MILLISECONDS)
            count = read_pipe(self._output, buffer, cython.sizeof(buffer)) if is_ready else 0
            if count <= 0:
                return None
            data: bytes = buffer[:count]
            if self._transcript is not None:
                self._transcript.note(RECEIVED, data)
            self._keep(data)
            if (answer := self._read_lines(read)) is not None or now() > until:
                return answer

    def discard(self) -> None:
        """Drops the output that has not been read."""
        self._unread, self._start_of_unread = b"", 0

    @property
    def unfinished_line(self) -> str:
        """What the program has printed since its last newline, once its lines have been read."""
        return self._unread[self._start_of_unread :].decode("utf-8", "replace")

    def _connect(self, stdin: Any) -> None:
        self._stdin, self.alive = stdin, True

    def _bypass_loop(self, stdout: Any, stderr: Any) -> None:
        """Begins to use the pipes behind the transports directly, which Windows does not allow."""
        self._stdout, self._is_direct = stdout, True
        self._input = self._stdin.get_extra_info("pipe").fileno()
        self._output = stdout.get_extra_info("pipe").fileno()
        self._errors = stderr.get_extra_info("pipe").fileno()

    def _keep(self, data: bytes) -> None:
        if self._start_of_unread < len(self._unread):
            data = self._unread[self._start_of_unread :] + data
        self._unread, self._start_of_unread = data, max(len(data) - MAX_UNREAD, 0)

    def _read_lines(self, read: Callable[[str], T | None]) -> T | None:
        """Passes each whole line, without its ending, to `read` until that returns a value."""
        while True:
            text = cython.cast(cython.p_char, self._unread) + self._start_of_unread
            end = memchr(text, ord("\n"), len(self._unread) - self._start_of_unread)
            if not end:
                return None
            length: cython.Py_ssize_t = cython.cast(cython.p_char, end) - text
            line = text[:length].decode("utf-8", "replace")
            if memchr(text, ord("\r"), length):
                line = line.replace("\r", "")
            self._start_of_unread += length + 1
            if (answer := read(line)) is not None:
                return answer
