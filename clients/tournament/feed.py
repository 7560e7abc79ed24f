"""The live feed: one stream of JSON-ready events, for any number of listeners."""

import json
import logging
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from turnwire.protocol.errors import Code, TurnwireError

VERSION = 1
MAX_BACKLOG = 100_000
"""How many events a slow reader may fall behind by. Beyond that, it is sent only results."""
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
        """Adds a listener. Without `moves`, it is spared the `start` and `move` events."""
        self._listeners.append(listener)
        if moves:
            self._move_listeners.append(listener)

    def publish(self, event: FeedEvent) -> None:
        for listener in self._listeners:
            listener(event)

    @property
    def move_listener(self) -> Listener | None:
        """Where a game should send its `start` and `move` events, or None if nobody wants them."""
        return self._publish_move if self._move_listeners else None

    def _publish_move(self, event: FeedEvent) -> None:
        for listener in self._move_listeners:
            listener(event)


@contextmanager
def json_lines(path: str) -> Iterator[Listener]:
    """Yields a listener that appends to a file, or to stdout for `-`, on its own thread."""
    backlog: queue.SimpleQueue[FeedEvent | None] = queue.SimpleQueue()

    def listener(event: FeedEvent) -> None:
        if writer.is_alive() and (backlog.qsize() < MAX_BACKLOG or event["event"] == "result"):
            backlog.put(event)

    def write() -> None:
        try:
            with file:
                while event := backlog.get():
                    file.write(json.dumps(event) + "\n")
                    if backlog.empty():
                        file.flush()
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


def _open(path: str) -> IO[str]:
    if path == "-":
        return open(sys.stdout.fileno(), "w", encoding="ascii", closefd=False)
    try:
        file = open(path, "a", encoding="ascii")  # noqa: SIM115
    except OSError as error:
        raise TurnwireError(Code.BAD_FILE, f"{path}: {error.strerror}".rstrip()) from None
    if file.seekable() and file.tell():
        with suppress(OSError), open(path, "rb") as earlier:
            earlier.seek(-1, 2)
            if earlier.read() != b"\n":  # The last writer was killed in the middle of a line.
                file.write("\n")
    return file
