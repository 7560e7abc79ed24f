"""The players' time in one game, and the alarm that ends a move which outlasts it."""

import asyncio
from collections.abc import Mapping
from math import inf
from time import perf_counter

from turnwire.clients.tournament.plan import TimeControl
from turnwire.protocol.values import Limit


class Clocks:
    def __init__(self, controls: Mapping[str, TimeControl], margin: float, timeout: float) -> None:
        """`timeout` bounds a move that has neither a clock nor a move time."""
        self._controls = controls
        self._margin = margin
        self._timeout = timeout
        self._limits = {colour: control.limit for colour, control in controls.items()}
        self.running = {colour: c.clock for colour, c in controls.items() if c.clock}

    def limit(self, colour: str) -> tuple[Limit, float]:
        """What the mover is told, and the seconds after which it has lost on time."""
        limit, clock = self._limits[colour], self.running.get(colour)
        if clock is None:
            return limit, self._timeout if limit.time is None else limit.time + self._margin
        allowed = min(clock.remaining, limit.time or inf) + self._margin
        return Limit(limit.time, limit.nodes, limit.depth, self.running.copy()), allowed

    def charge(self, colour: str, seconds: float) -> float | None:
        """Take a move's time and return what is left. An overrun within the margin is forgiven."""
        clock = self.running.get(colour)
        if clock is None:
            return None
        remaining, moves = max(clock.remaining - seconds, 0.0) + clock.increment, clock.moves
        if moves == 1:
            control = self._controls[colour]
            remaining, moves = remaining + (control.base or 0.0), control.moves
        elif moves:
            moves -= 1
        self.running[colour] = type(clock)(remaining, clock.increment, moves)
        return remaining


class Flag:
    """Makes an `asyncio.timeout` expire at a deadline that changes with every move.

    Setting a timer costs as much as refereeing a move. So one timer is left running, and is set
    again only if the deadline comes before it, or if it rings too early.
    """

    def __init__(self, timeout: asyncio.Timeout) -> None:
        self._timeout = timeout
        self._loop = asyncio.get_running_loop()
        self._deadline = self._rings = inf
        self._timer: asyncio.TimerHandle | None = None

    def falls_at(self, deadline: float) -> None:
        """Set the deadline, on the scale of `perf_counter`."""
        self._deadline = deadline
        if deadline < self._rings:
            self.stop()
            self._rings = deadline
            self._timer = self._loop.call_later(deadline - perf_counter(), self._ring)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _ring(self) -> None:
        self._rings = inf
        if perf_counter() < self._deadline:
            self.falls_at(self._deadline)
        else:
            self._timeout.reschedule(self._loop.time())
            self._deadline = self._rings = -inf
