"""A session's clocks, which the client sets and the engine's own moves run down."""

from math import inf
from typing import NamedTuple

from turnwire.engine.contest.clock import Clocks
from turnwire.protocol.values import Clock, Limit


class TimeCaps(NamedTuple):
    remaining: float = inf
    """The most time that increments may build up on a clock."""
    move: float = inf


_NO_CAPS = TimeCaps()


class SessionClocks(Clocks):
    """Adds GTP's time settings, which carry over from one game to the next."""

    def __init__(self) -> None:
        super().__init__()
        self._control: Clock | None = None
        self._unlimited = False
        self._caps = _NO_CAPS
        self.charged = 0.0
        """The seconds that all the engine's moves have taken, with or without a clock."""

    def set_control(
        self, clock: Clock | None, players: tuple[str, ...], caps: TimeCaps = _NO_CAPS
    ) -> None:
        """Sets the time that each player starts every game with. None means no limit."""
        self._control, self._unlimited, self._caps = clock, clock is None, caps
        self.reset(players)

    def reset(self, players: tuple[str, ...]) -> None:
        self.starts = dict.fromkeys(players, self._control) if self._control else {}
        self.now = dict(self.starts)

    def add_to(self, limit: Limit) -> Limit:
        """Adds these clocks, and the cap on one move, to a limit."""
        if self._caps.move < (inf if limit.time is None else limit.time):
            limit = limit._replace(time=self._caps.move)
        return limit._replace(clocks=dict(self.now))

    def charge(self, player: str, seconds: float) -> Clock | None:
        self.charged += seconds
        if (clock := super().charge(player, seconds)) and clock.remaining > self._caps.remaining:
            self.now[player] = clock = clock._replace(remaining=self._caps.remaining)
        return clock

    def set_left(self, player: str, seconds: float, count: int) -> None:
        """Applies GTP's `time_left`. `count` is the stones or periods left, or 0 in main time."""
        if self._unlimited:
            return
        clock = self._control or Clock(0)
        if not (count and clock.period and clock.period_moves == 1):
            self.now[player] = clock._replace(remaining=seconds, moves=count)
        elif seconds < clock.period:
            self.now[player] = clock._replace(remaining=seconds, moves=1, periods=count)
        else:
            self.now[player] = clock._replace(remaining=0, periods=count)
