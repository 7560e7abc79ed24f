"""The live feed: one stream of JSON-ready events, for any number of listeners."""

import json
import logging
import queue
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from turnwire.protocol.errors import Code, TurnwireError

VERSION = 1
MOVES = "moves"
"""The event in which a game's `move` events travel together. Its `lines` are those, as JSON."""
MAX_BACKLOG = 100_000
"""How many lines a slow reader may fall behind by. Beyond that, it is sent only results."""
_PAUSE_SECONDS = 0.02
"""The writer rests for this long when it has caught up, so that it is not woken for each line."""
_STALLED_SECONDS = 10.0
"""At the end, we stop waiting for a reader that has read nothing for this long."""

FeedEvent = dict[str, Any]
Listener = Callable[[FeedEvent], None]
"""A listener runs on the event loop while clocks run. It must not block or change the event."""

_log = logging.getLogger(__name__)


class Feed:
    def __init__(self) -> None:
        self._listeners: list[Listener] = []
        self._move_listeners: list[Listener] = []

    def listen(self, listener: Listener, *, moves: bool = True) -> None:
        """Adds a listener. Without `moves`, it is spared the `start` and `moves` events."""
        self._listeners.append(listener)
        if moves:
            self._move_listeners.append(listener)

    def publish(self, event: FeedEvent) -> None:
        for listener in self._listeners:
            listener(event)

    @property
    def move_listener(self) -> Listener | None:
        """Where a game should send its `start` and `moves` events, or None if nobody wants them."""
        return self._publish_move if self._move_listeners else None

    def _publish_move(self, event: FeedEvent) -> None:
        for listener in self._move_listeners:
            listener(event)


def lines_of(event: FeedEvent) -> bytes:
    """Returns an event as it appears in the feed: as one line of JSON, or a line for each move."""
    lines: bytes = event["lines"] if event["event"] == MOVES else f"{json.dumps(event)}\n".encode()
    return lines


@contextmanager
def json_lines(path: str) -> Iterator[Listener]:
    """Yields a listener that appends to a file, or to stdout for `-`, on its own thread."""
    backlog: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
    queued = written = 0  # These count lines.

    def listener(event: FeedEvent) -> None:
        nonlocal queued
        if writer.is_alive() and (queued - written < MAX_BACKLOG or event["event"] == "result"):
            backlog.put(lines := lines_of(event))
            queued += lines.count(b"\n")

    def write() -> None:
        nonlocal written
        try:
            with file:
                while lines := backlog.get():
                    file.write(lines)
                    written += lines.count(b"\n")
                    if backlog.empty():
                        file.flush()
                        time.sleep(_PAUSE_SECONDS)
        except OSError as error:
            _log.warning("the feed has stopped, and the games go on: %s", error.strerror)

    file = _open(path)
    writer = threading.Thread(target=write, name="feed", daemon=True)
    writer.start()
    try:
        yield listener
    finally:
        backlog.put(None)
        while writer.is_alive():
            waiting = backlog.qsize()
            writer.join(_STALLED_SECONDS)
            if backlog.qsize() == waiting:
                break


def _open(path: str) -> IO[bytes]:
    if path == "-":
        return open(sys.stdout.fileno(), "wb", closefd=False)
    try:
        file = open(path, "ab")  # noqa: SIM115
    except OSError as error:
        raise TurnwireError(Code.BAD_FILE, f"{path}: {error.strerror}".rstrip()) from None
    if file.seekable() and file.tell():
        with suppress(OSError), open(path, "rb") as earlier:
            earlier.seek(-1, 2)
            if earlier.read() != b"\n":  # The last writer was killed in the middle of a line.
                file.write(b"\n")
    return file
