"""A timer for a deadline that changes with every move."""

import asyncio
from collections.abc import Callable
from math import inf


class Alarm:
    """Calls back once its deadline has passed.

    Setting one of the event loop's timers costs as much as playing a move. So one timer is left
    running, and is set again only if the deadline comes before it, or if it fires too early.
    """

    def __init__(self, callback: Callable[[], object], clock: Callable[[], float]) -> None:
        self.deadline = inf
        self._callback, self._clock = callback, clock
        self._timer: asyncio.TimerHandle | None = None
        self._fires_at = inf

    def set(self, deadline: float) -> None:
        """Sets the deadline, as a reading of the clock. Infinity switches the alarm off."""
        self.deadline = deadline
        if deadline < self._fires_at:
            self.close()
            self._fires_at = deadline
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(deadline - self._clock(), self._fire)

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _fire(self) -> None:
        self._fires_at = inf
        if self._clock() >= self.deadline:
            self._callback()
        else:
            self.set(self.deadline)
