"""Keeping daemon threads out of C++ libraries while Python exits.

Python ends such a thread as it next asks for the interpreter. If the thread is then inside C++
code, as a search is while ONNX Runtime works, the whole process is aborted.
"""

import atexit
import threading
import time

_LONGEST_WAIT = 5.0


class ExitGuard:
    """A context manager. Python's exit waits for the threads inside it, and lets no other in."""

    def __init__(self) -> None:
        self._inside: set[int] = set()
        self._exiting_thread: int | None = None
        atexit.register(self._close)

    def __enter__(self) -> None:
        self._inside.add(thread := threading.get_ident())
        if self._exiting_thread not in (None, thread):
            self._inside.discard(thread)
            threading.Event().wait()

    def __exit__(self, *exception: object) -> None:
        self._inside.discard(threading.get_ident())

    def _close(self) -> None:
        self._exiting_thread, until = threading.get_ident(), time.monotonic() + _LONGEST_WAIT
        while self._inside and time.monotonic() < until:
            time.sleep(0.001)


EXIT_GUARD = ExitGuard()
