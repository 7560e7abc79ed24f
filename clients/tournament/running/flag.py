"""The alarm that ends a move which outlasts its time."""

import asyncio
from collections.abc import Callable
from math import inf
from time import perf_counter


class Flag:
    """Cancels the task that made it at a deadline, which changes with every move.

    Setting a timer costs as much as refereeing a move. So one timer is left running, and is set
    again only if the deadline comes before it, or if it rings too early.
    """

    def __init__(self, true_deadline: Callable[[], float]) -> None:
        """`true_deadline` is asked before the flag falls, since time may be owed to the mover."""
        task = asyncio.current_task()
        assert task
        self._task, self._loop, self._true_deadline = task, task.get_loop(), true_deadline
        self._deadline = self._rings = inf
        self._timer: asyncio.TimerHandle | None = None
        self._has_fallen = False

    def falls_at(self, deadline: float) -> None:
        """Set the deadline, on the scale of `perf_counter`."""
        self._deadline = deadline
        if deadline < self._rings:
            self.stop()
            self._rings = deadline
            self._timer = self._loop.call_later(deadline - perf_counter(), self._ring)

    def claim_cancellation(self) -> bool:
        """Whether the flag alone has cancelled the task, which may then go on."""
        has_fallen, self._has_fallen = self._has_fallen, False
        return has_fallen and not self._task.uncancel()

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _ring(self) -> None:
        self._rings = inf
        if self._deadline < inf:
            deadline = self._true_deadline()
            if perf_counter() <= deadline:
                self.falls_at(deadline)
            else:
                self._has_fallen = True
                self._task.cancel()
