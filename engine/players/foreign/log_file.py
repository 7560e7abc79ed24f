"""The file behind `--log`, to which a thread appends the traffic of programs."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from turnwire.engine.players.foreign.traffic import TrafficLog
from turnwire.protocol.errors import Code, TurnwireError

_FLUSH_SECONDS = 0.05

_log = logging.getLogger(__name__)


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
