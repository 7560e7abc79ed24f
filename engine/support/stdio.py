"""This process's stdin and stdout on the event loop, whether pipes, files or a terminal."""

import asyncio
import os
import select
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from io import RawIOBase

from turnwire.engine.support.system import take_stdin
from turnwire.engine.support.text import is_full

_CHUNK = 1 << 16


class Stdio:
    """Keeps stdout for the protocol, so that whatever else the process prints goes to stderr.

    Writes block, which holds the process back when its one client does not read.
    """

    def __init__(self) -> None:
        sys.stdout.flush()
        # Unlike `os.write`, a file object converts UTF-8 for a Windows console.
        self._output = open(os.dup(1), "wb", buffering=0, closefd=False)  # noqa: SIM115
        os.dup2(2, 1)
        self._closed = False
        self._wanted = threading.Event()  # This is set while we want input.
        self._polled = False
        self._full: OSError | None = None

    def start(
        self,
        on_data: Callable[[bytes], None],
        on_end: Callable[[], None],
        on_broken: Callable[[], None],
    ) -> None:
        self._on_data, self._on_end, self._on_broken = on_data, on_end, on_broken
        self._loop = asyncio.get_running_loop()
        self._wanted.set()
        try:
            self._was_blocking = os.get_blocking(0)
            self._loop.add_reader(0, self._readable)
            self._polled = True
        except (
            OSError,
            NotImplementedError,
            AttributeError,
        ):  # Stdin is a file, or this is Windows.
            stdin = take_stdin()
            threading.Thread(None, self._read_in_thread, "stdin", [stdin], daemon=True).start()

    def pause_reading(self) -> None:
        self._wanted.clear()
        if self._polled:
            self._loop.remove_reader(0)

    def resume_reading(self) -> None:
        if not self._closed:
            self._wanted.set()
            if self._polled:
                self._loop.add_reader(0, self._readable)

    def write(self, data: bytes) -> None:
        while data:
            try:
                written = self._output.write(data)
            except OSError as error:
                self._full = error if is_full(error) else None
                self._on_broken()
                return
            if written is None:  # The parent, or polling stdin, made stdout non-blocking.
                select.select([], [self._output], [])
            data = data[written or 0 :]

    def check(self) -> None:
        """Raises an error if output was lost to a full disk. A reader who has left is no fault."""
        if self._full:
            raise self._full

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self.pause_reading()
            if self._polled:
                os.set_blocking(0, self._was_blocking)  # The shell shares this terminal.

    def _readable(self) -> None:
        with suppress(BlockingIOError):
            self._deliver(_read(partial(os.read, 0)))

    def _deliver(self, data: bytes) -> None:
        if self._closed:
            return
        if data:
            self._on_data(data)
        else:
            self.close()
            self._on_end()

    def _read_in_thread(self, stdin: RawIOBase) -> None:
        def deliver(data: bytes) -> None:
            self._deliver(data)
            delivered.release()

        delivered, data = threading.Semaphore(0), b"start"
        with suppress(RuntimeError):  # The loop has closed.
            while data and self._wanted.wait():
                data = _read(stdin.read)
                self._loop.call_soon_threadsafe(deliver, data)
                delivered.acquire()


def _read(read: Callable[[int], bytes | None]) -> bytes:
    try:
        return read(_CHUNK) or b""
    except BlockingIOError:
        raise
    except OSError:  # The terminal has hung up, or there is no stdin at all.
        return b""
