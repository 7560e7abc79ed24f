"""Lets a caller stop a search and follow its progress."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

from turnwire.protocol.values import Info

_MAX_REPORTS = 128
"""The queue holds a report for every iteration of an alpha-beta search that ends at once."""


class Control:
    """A handle on one search, with which the caller asks for the answer now or watches progress."""

    def __init__(
        self, listener: Callable[[Info], None] | None = None, interval: float = 0.25
    ) -> None:
        self.listener = listener
        self.interval = interval
        """The seconds between reports, for searches that have no iterations to report on."""
        self.stopped = False
        self._on_stop: list[Callable[[], object]] = []

    def stop(self) -> None:
        if not self.stopped:
            self.stopped = True
            for callback in list(self._on_stop):
                callback()

    def report(self, info: Info) -> None:
        if self.listener:
            self.listener(info)

    def on_stop(self, callback: Callable[[], object]) -> AbstractContextManager[None]:
        """Returns a context in which a stop calls `callback`, at once if it has already come."""
        return _StopCallback(self, callback)

    async def until_stopped(self) -> None:
        stopped = asyncio.Event()
        with self.on_stop(stopped.set):
            await stopped.wait()


class ReportRelay:
    """Carries reports from a search thread to the event loop, dropping the oldest if it lags."""

    def __init__(self, control: Control) -> None:
        self.open = True
        self._control = control
        self._loop = asyncio.get_running_loop()
        self._reports: deque[Info] = deque(maxlen=_MAX_REPORTS)
        self._called = False

    def send(self, info: Info) -> None:
        self._reports.append(info)
        if not self._called:
            self._called = True
            with suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(self._deliver)

    def _deliver(self) -> None:
        self._called = False
        for _ in range(len(self._reports) if self.open else 0):
            self._control.report(self._reports.popleft())


class _StopCallback:
    """The context of `Control.on_stop`. A generator would cost a fast match several percent."""

    __slots__ = ("_callback", "_control")

    def __init__(self, control: Control, callback: Callable[[], object]) -> None:
        self._control = control
        self._callback = callback

    def __enter__(self) -> None:
        if self._control.stopped:
            self._callback()
        self._control._on_stop.append(self._callback)

    def __exit__(self, *exception: object) -> None:
        self._control._on_stop.remove(self._callback)
