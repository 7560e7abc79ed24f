"""Noticing the time that our own process loses, so that no player is charged for it."""

import asyncio
from time import perf_counter, thread_time
from weakref import WeakValueDictionary, ref

import cython

from turnwire.engine.rules.asking import calls_of
from turnwire.engine.rules.game import Game

LONG_STALL = 1.0
"""After a stall of so many seconds, the engines' own sense of time cannot be trusted."""
_BEAT = 0.05
"""The seconds between two heartbeats."""
_JITTER = cython.declare(cython.double, 0.01)
"""A heartbeat that is no later than this counts as on time."""


class Heartbeat:
    """Measures how late the event loop is for a timer. It stops when nothing refers to it.

    Call `check` before reading the totals, so that they include a stall that has only just ended.
    """

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.stalled = 0.0
        """The seconds so far in which the loop could not have received a move."""
        self.suspended = 0.0
        """The part of those seconds in which the loop's thread was not running at all."""
        self.long_stalls = 0
        self._loop = loop
        self._since = self._due = self._worked = 0.0
        self._schedule()

    @staticmethod
    def of_this_loop() -> "Heartbeat":
        loop = asyncio.get_running_loop()
        return _by_loop.get(id(loop)) or _by_loop.setdefault(id(loop), Heartbeat(loop))

    def check(self) -> None:
        now = perf_counter()
        if (late := now - self._due) > _JITTER:
            worked = thread_time() - self._worked
            suspended = min(max(now - self._since - worked, 0.0), late)
            self.stalled += late
            self.suspended += suspended
            self.long_stalls += suspended >= LONG_STALL
            self._due = self._since = now
            self._worked += worked

    def _schedule(self) -> None:
        self._since, self._worked = perf_counter(), thread_time()
        self._due = self._since + _BEAT
        self._loop.call_later(_BEAT, _beat, ref(self))


_by_loop: WeakValueDictionary[int, Heartbeat] = WeakValueDictionary()


def _beat(reference: "ref[Heartbeat]") -> None:
    if heartbeat := reference():
        heartbeat.check()
        heartbeat._schedule()


class LostTime:
    """Counts the time in a game that no player should pay for: stalls, and waits for slow rules."""

    def __init__(self, game: Game, *, when_busy: bool) -> None:
        """With `when_busy`, the time that the loop spends on other work counts as lost too.

        A server needs that, since strangers can keep it busy. In a tournament only the players can,
        and one that floods us with output must not gain time by it.
        """
        self._heartbeat = Heartbeat.of_this_loop()
        self._rules, self._when_busy = calls_of(game), when_busy
        self._total = 0.0
        self.take()

    def take(self) -> float:
        """Returns the seconds that have been lost since the last call."""
        heartbeat, rules, before = self._heartbeat, self._rules, self._total
        heartbeat.check()
        stalls = heartbeat.stalled if self._when_busy else heartbeat.suspended
        self._total = stalls + (rules.seconds_asked() if rules.waiting else rules.seconds)
        return self._total - before
