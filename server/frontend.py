"""The base of every dialect's front end, which handles commands in order, one at a time."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from time import monotonic
from typing import Generic, Protocol, TypeVar

from turnwire.engine.rules.replay import TURN_SECONDS
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.server.session import Session

Item = TypeVar("Item")
Rest = Callable[[], Awaitable[None]]
"""What remains of a command that has to wait after all. It runs as a task, and may raise."""

_READ_AHEAD = 1 << 16
"""The bytes that may be read while commands are waiting, before reading pauses."""

log = logging.getLogger(__name__)


class Channel(Protocol):
    """The part of a `Connection` that a front end uses."""

    session: Session
    writable: bool
    held: bytes

    def admit(self) -> None: ...
    def write(self, data: bytes) -> None: ...
    def set_reading(self, wanted: bool) -> None: ...
    def close(self) -> None: ...


class Deferred:
    """An empty reply that is sent once `finish` is called. It costs far less than a task."""

    __slots__ = ("ends_on_input", "is_finished", "on_finish", "rest")

    def __init__(self, *, ends_on_input: bool = False) -> None:
        """Unless it is finished by the client's next input, it must be finished very soon."""
        self.ends_on_input = ends_on_input
        self.is_finished = False
        self.rest: Rest | None = None
        self.on_finish: Callable[[Deferred], None] | None = None

    def finish(self, rest: Rest | None = None) -> None:
        self.is_finished, self.rest = True, rest
        if self.on_finish:
            self.on_finish(self)


class Frontend(ABC, Generic[Item]):
    """Translates one dialect onto a session.

    `decode` turns bytes into items, which are the dialect's commands. Each item is shown to
    `notice` at once, then queued, and then passed to `handle` in its turn.
    """

    def __init__(self, connection: Channel) -> None:
        self.connection = connection
        self.session = connection.session
        self.write = connection.write
        self.queue: deque[Item] = deque()
        self.task: asyncio.Task[None] | None = None
        """The running command, if it has had to wait for something."""
        self.deferred: Deferred | None = None
        """The running command's reply, if a callback will give it."""
        self.ended = False
        """Whether the input has ended."""
        self.on_idle: Callable[[], None] | None = None
        """Called once, the next time that the front end is not busy."""
        self._read_ahead = 0
        self._yielding = False

    # What a dialect implements.

    @abstractmethod
    def decode(self, data: bytes) -> Iterable[Item]:
        """Returns the items that these bytes complete. Empty bytes mark the end of input."""

    @abstractmethod
    def handle(self, item: Item) -> Awaitable[None] | None:
        """Carries out a command. Later commands wait for its result, and errors go to `refuse`."""

    @abstractmethod
    def refuse(self, item: Item, error: TurnwireError) -> None:
        """Tells the client that a command failed."""

    def notice(self, item: Item) -> bool:
        """Sees an item as it arrives, even during a search. If True, the item is not queued."""
        return False

    def announce(self, error: TurnwireError) -> None:
        """Tells the client, unasked, why the connection is about to close."""

    def stop_endless(self) -> None:
        """Stops the endless searches, running or queued, because the input has ended."""

    def cancel(self) -> None:
        """Drops all work, as the connection is closing. Extend it to cancel a dialect's tasks."""
        self.queue.clear()
        if self.deferred:
            self.deferred.on_finish = None
            self.deferred = None
        if self.task and self.task is not asyncio.current_task():
            self.task.cancel()

    # What the connection calls.

    @property
    def busy(self) -> bool:
        return bool(self.task or self.deferred or self.queue)

    def feed(self, data: bytes) -> None:
        for item in self.decode(data):
            if not self.notice(item):
                self.queue.append(item)
        self.pump()
        if self.queue:
            self._read_ahead += len(data)
            if self._read_ahead >= _READ_AHEAD:
                self.connection.set_reading(False)

    def end_input(self) -> None:
        """Finishes and answers the bounded work that has been read, and then closes."""
        self.feed(b"")
        self.ended = True
        self.on_idle = self.connection.close
        self.stop_endless()
        self.pump()

    def pump(self) -> None:
        """Handles queued commands, as long as the client keeps up with reading the replies."""
        connection, queue, until = self.connection, self.queue, monotonic() + TURN_SECONDS
        while queue and connection.writable and not (self.task or self.deferred or self._yielding):
            self.start(queue.popleft())
            if queue and monotonic() > until:
                self._yielding = True
                asyncio.get_running_loop().call_soon(self._resume_pumping)
        if connection.held and (not self.deferred or self.deferred.ends_on_input):
            self.write(b"")
        if self._read_ahead and not self.queue:
            was_paused, self._read_ahead = self._read_ahead >= _READ_AHEAD, 0
            if was_paused:
                connection.set_reading(True)
        if self.on_idle and not self.busy:
            callback, self.on_idle = self.on_idle, None
            callback()

    def _resume_pumping(self) -> None:
        self._yielding = False
        self.pump()

    def start(self, item: Item) -> None:
        """Admits a command whose turn has come, and begins to carry it out."""
        try:
            self.connection.admit()
            waiting = self.handle(item)
        except Exception as error:
            self.fail(item, error)
        else:
            if waiting is not None:
                self.wait_for(item, waiting)

    def wait_for(self, item: Item, waiting: Awaitable[None]) -> None:
        """Runs the rest of a command as a task."""
        self.task = asyncio.ensure_future(waiting)
        self.task.add_done_callback(partial(self._finish, item))

    def _finish(self, item: Item, work: asyncio.Task[None]) -> None:
        self.task = None
        if not work.cancelled() and (error := work.exception()):
            self.fail(item, error)
        self.pump()

    def fail(self, item: Item, error: BaseException) -> None:
        """Refuses a command for any exception. A remote client is not told of our own faults."""
        hidden = () if self.session.local else (Code.INTERNAL,)
        if not isinstance(error, TurnwireError) or error.code in hidden:
            log.error("a command failed", exc_info=error)
            error = TurnwireError(Code.INTERNAL, "internal error; the server's log describes it")
        self.session.last_error = error
        self.refuse(item, error)
