"""An event loop on a thread of its own, for coroutines that may block."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from math import inf
from typing import Any, TypeVar

from turnwire.engine.support.threads.background import run_in_thread
from turnwire.engine.support.threads.thread_pool import ThreadInterrupted

T = TypeVar("T")

GRACE = 1.0
"""The seconds that a cancelled call has to end in, before the whole loop is abandoned."""


class LoopThread:
    """Runs coroutines on a thread of their own, one at a time, for one other event loop."""

    def __init__(self, what: str) -> None:
        """`what` names the code that it runs, for error messages."""
        self._home = asyncio.get_running_loop()
        self._loop = type(self._home)()
        self._closing = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._answer: asyncio.Future[Any] | None = None
        self._idle = asyncio.Event()
        self._idle.set()
        self._thread = asyncio.create_task(run_in_thread(self._serve, what, inf))
        self._thread.add_done_callback(self._ended)

    async def call(self, function: Callable[[], Awaitable[T]]) -> T:
        answer: asyncio.Future[T] = self._home.create_future()
        self._answer = answer
        self._idle.clear()
        if self._thread.done():
            self._ended(self._thread)
        self.soon(lambda: self._begin(function))
        try:
            return await answer
        except asyncio.CancelledError:
            self.soon(lambda: self._task and self._loop.call_soon(self._task.cancel))
            self._home.call_later(GRACE, self._abandon_if_busy, answer)
            raise

    def soon(self, callback: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(callback)

    async def is_sound(self) -> bool:
        """Tells whether it can take another call, after waiting out a cancelled one."""
        await self._idle.wait()
        return not (self._thread.done() or self._thread.cancelling())

    async def close(self) -> None:
        self.soon(self._closing.set)
        try:
            await asyncio.wait([self._thread], timeout=GRACE)
        finally:
            self._thread.cancel()

    def _settle(self, value: object, error: BaseException | None) -> None:
        self._idle.set()
        if (answer := self._answer) and not answer.done():
            if error:
                answer.set_exception(error)
            else:
                answer.set_result(value)

    def _abandon_if_busy(self, answer: asyncio.Future[Any]) -> None:
        if answer is self._answer and not self._idle.is_set():
            self._thread.cancel()

    def _ended(self, thread: asyncio.Task[None]) -> None:
        error = None if thread.cancelled() else thread.exception()
        self._settle(None, error or RuntimeError("its event loop has stopped"))
        self.soon(self._closing.set)

    # These methods run on the loop's own thread.

    def _begin(self, function: Callable[[], Awaitable[object]]) -> None:
        self._task = self._loop.create_task(self._run(function))

    async def _run(self, function: Callable[[], Awaitable[object]]) -> None:
        value = failure = None
        try:
            value = await function()
        except ThreadInterrupted:
            return
        except BaseException as error:
            is_plain = isinstance(error, Exception) and not isinstance(error, StopIteration)
            failure = error if is_plain else RuntimeError(repr(error))
        with suppress(RuntimeError):  # The caller's loop has closed.
            self._home.call_soon_threadsafe(self._settle, value, failure)

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._closing.wait())
