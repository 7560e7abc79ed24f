"""A queue for the work that any client can ask for, which leaves time for running games."""

import asyncio
from collections.abc import Awaitable, Callable
from math import inf
from time import monotonic, thread_time
from typing import TypeVar

from turnwire.server.hosting.limits import refusal

T = TypeVar("T")

_LEAST_COST = 0.0005
"""The least time that a turn is charged, for reading its request and sending its reply."""
_BURST_SECONDS = 2.0
"""A queue that has been idle may spend its share of this many seconds all at once."""
_LONGEST_REST = 5.0
_BUSY = 0.6
"""While the event loop works for more than this part of the time, the queues give way to games."""
_SHARE_WHEN_BUSY = 0.2
"""The part of its share that a queue keeps while the loop is busy. It then has no burst."""
_LOAD_SECONDS = 0.5
"""The shortest span over which the loop's load is measured. Loading a page takes less."""


class FairQueue:
    """A queue that gives one turn at a time, to each waiting address in rotation.

    The event loop serves everyone else between two turns. The queue also rests, so that its turns
    take only a `share` of the time. A client that is cancelled while it waits costs nothing.
    """

    def __init__(self, what: str, share: float, most_waiting: float = inf) -> None:
        """An address that already has `most_waiting` requests is refused. `what` names them."""
        self._what, self._share, self._most_waiting = what, share, most_waiting
        self._waiting: dict[str, dict[asyncio.Future[None], None]] = {}
        self._is_taken = False
        self._rest_until = -inf
        self._measured = monotonic(), thread_time()
        self._is_busy = False

    async def wait(self, address: str) -> None:
        """Waits for a turn on the event loop.

        The turn lasts until the caller next awaits something, and any tasks that it has started
        have run once.
        """
        await self._acquire(address)
        loop, began = asyncio.get_running_loop(), thread_time()
        loop.call_soon(loop.call_soon, lambda: self._release(thread_time() - began))

    async def run(self, address: str, work: Callable[[], Awaitable[T]], grace: float = inf) -> T:
        """Runs work in a turn that lasts until the work ends, even if the caller is cancelled.

        The work is cancelled `grace` seconds after its caller. Work that cannot be interrupted,
        such as a query or a hash, needs no such limit.
        """

        async def timed() -> T:
            began = monotonic()
            try:
                return await work()
            finally:
                self._release(monotonic() - began)

        await self._acquire(address)
        task = asyncio.create_task(timed())
        try:
            return await asyncio.shield(task)
        except asyncio.CancelledError:
            task.add_done_callback(lambda done: done.cancelled() or done.exception())
            if grace < inf:
                asyncio.get_running_loop().call_later(grace, task.cancel)
            raise
        finally:
            del task  # An error's traceback has this frame, and the task has the error.

    async def _acquire(self, address: str) -> None:
        if not self._is_taken:
            self._is_taken = True
            return
        if len(queue := self._waiting.setdefault(address, {})) >= self._most_waiting:
            message = f"too many {self._what} from your address: {self._most_waiting} may wait"
            raise refusal(self._what, message)
        turn = asyncio.get_running_loop().create_future()
        queue[turn] = None
        try:
            await turn
        except asyncio.CancelledError:
            queue.pop(turn, None)
            if not turn.cancelled():  # The turn had just been given.
                self._wake_next()
            raise

    def _release(self, seconds: float) -> None:
        """Ends a turn that took so many seconds, and rests if the queue is over its share."""
        now = monotonic()
        self._measure_load(now)
        share, burst = self._share, _BURST_SECONDS
        if self._is_busy and share < 1:
            share, burst = share * _SHARE_WHEN_BUSY, 0.0
        owed = max(seconds, _LEAST_COST) / share
        began = max(self._rest_until, now - seconds - burst)
        self._rest_until = min(began + owed, now + _LONGEST_REST)
        if self._rest_until > now:
            asyncio.get_running_loop().call_later(self._rest_until - now, self._wake_next)
        else:
            self._wake_next()

    def _measure_load(self, now: float) -> None:
        then, worked = self._measured
        if now - then >= _LOAD_SECONDS:
            self._measured = now, thread_time()
            self._is_busy = self._measured[1] - worked > _BUSY * (now - then)

    def _wake_next(self) -> None:
        while self._waiting:
            address = next(iter(self._waiting))
            if queue := self._waiting.pop(address):
                del queue[turn := next(iter(queue))]
                self._waiting[address] = queue
                if not turn.cancelled():
                    return turn.set_result(None)
        self._is_taken = False
