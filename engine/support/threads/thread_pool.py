"""A pool of threads with a queue, and the tasks that it runs."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_IDLE_SECONDS = 2.0
_RETRY_SECONDS = 0.02


class ThreadInterrupted(BaseException):
    """This is raised inside work that nobody is waiting for any more."""


class Task(Generic[T]):
    """A piece of work for a thread. It is created, awaited and interrupted on one event loop."""

    def __init__(self, work: Callable[[], T], rank: float = 0.0) -> None:
        self.rank = rank
        """The task with the lowest rank leaves the queue first."""
        self._loop = asyncio.get_running_loop()
        self.result: asyncio.Future[T] = self._loop.create_future()
        self._work: Callable[[], T] | None = work
        self._lock = threading.Lock()
        self._thread: int | None = None

    def interrupt(self) -> None:
        """Makes the work raise `ThreadInterrupted` at its next line of Python, or never start.

        An import is allowed to finish, since half of one would break the module for everyone.
        """
        from turnwire.engine.support.system import is_importing, raise_in_thread

        with self._lock:
            self._work = None
            if self._thread and is_importing(self._thread):
                self._loop.call_later(_RETRY_SECONDS, self.interrupt)
            elif self._thread:
                raise_in_thread(self._thread, ThreadInterrupted)
                self._thread = None

    def run(self) -> None:
        try:
            try:
                with self._lock:
                    work, self._work, self._thread = self._work, None, threading.get_ident()
                value = work() if work else None
            finally:
                with self._lock:
                    self._thread = None
                _take_interruption()
        except ThreadInterrupted:
            pass
        except StopIteration as error:  # A future cannot hold this exception.
            self._deliver(self.result.set_exception, RuntimeError(repr(error)))
        except BaseException as error:
            self._deliver(self.result.set_exception, error)
        else:
            self._deliver(self.result.set_result, value)

    def _deliver(self, settle: Callable[[Any], None], outcome: object) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._settle, settle, outcome)

    def _settle(self, settle: Callable[[Any], None], outcome: object) -> None:
        if not self.result.done():
            settle(outcome)


def _take_interruption() -> None:
    """Does nothing. Python raises a pending interruption on entering it, and so not later."""


class ThreadPool:
    """Runs tasks on at most `width` threads, which start when needed and end when idle.

    Unlike a `ThreadPoolExecutor`, it can give a waiting task back and give up on a running one, and
    it never delays an exit.
    """

    def __init__(self, name: str, width: float) -> None:
        self.name = name
        self.width = width
        self.niceness = 0
        """How far new threads, and those that they start, lower their priority."""
        self._queue: dict[Task[Any], None] = {}
        self._running: set[Task[Any]] = set()
        self._changed = threading.Condition()
        self._threads = 0
        self._idle = 0

    def submit(self, task: Task[Any]) -> bool:
        """Queues a task, and returns whether it has to wait for a thread."""
        with self._changed:
            self._queue[task] = None
            return not self._find_thread()

    def withdraw(self, task: Task[Any]) -> bool:
        """Takes a task out of the queue. Returns False if it has already started."""
        with self._changed:
            waiting = task in self._queue
            if waiting:
                del self._queue[task]
            return waiting

    def write_off(self, task: Task[Any]) -> None:
        """Stops counting a running task against `width`, so that another can start."""
        with self._changed:
            if task in self._running:
                self._running.remove(task)
                self._threads -= 1
                self._find_thread()

    def is_queued(self, task: Task[Any]) -> bool:
        return task in self._queue

    def is_running(self, task: Task[Any]) -> bool:
        return task in self._running

    @property
    def waiting(self) -> int:
        return max(len(self._queue) - self._idle, 0)

    def _find_thread(self) -> bool:
        if not self.waiting:
            self._changed.notify()
            return True
        if self._threads >= self.width:
            return False
        try:
            threading.Thread(target=self._work, name=self.name, daemon=True).start()
        except RuntimeError:  # The system has no more threads.
            return False
        self._threads += 1
        self._idle += 1
        return True

    def _work(self) -> None:
        if self.niceness:
            from turnwire.engine.support.system import lower_thread_priority

            lower_thread_priority(self.niceness)
        while task := self._next():
            task.run()
            with self._changed:
                if task not in self._running:
                    return
                self._running.remove(task)
                self._idle += 1
            del task

    def _next(self) -> Task[Any] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._queue, _IDLE_SECONDS)
            self._idle -= 1
            if not self._queue:
                self._threads -= 1
                return None
            task = min(self._queue, key=lambda task: task.rank)
            del self._queue[task]
            self._running.add(task)
            return task
