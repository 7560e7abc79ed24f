"""The clocks of a session: as a client set them, and run down by the engine's own moves."""

from math import inf
from typing import NamedTuple

from turnwire.engine.contest.clock import Clocks
from turnwire.protocol.values import Clock, Limit


class TimeCaps(NamedTuple):
    remaining: float = inf
    """What increments may bring a clock to."""
    move: float = inf


_NO_CAPS = TimeCaps()


class SessionClocks(Clocks):
    """With GTP's time settings, which outlast a game."""

    def __init__(self) -> None:
        super().__init__()
        self._control: Clock | None = None
        self._unlimited = False
        self._caps = _NO_CAPS
        self.charged = 0.0
        """The seconds of all the engine's moves, on a clock or not."""

    def set_control(
        self, clock: Clock | None, players: tuple[str, ...], caps: TimeCaps = _NO_CAPS
    ) -> None:
        """The time that each player begins this game and later ones with; None for no limit."""
        self._control, self._unlimited, self._caps = clock, clock is None, caps
        self.reset(players)

    def reset(self, players: tuple[str, ...]) -> None:
        self.starts = dict.fromkeys(players, self._control) if self._control else {}
        self.now = dict(self.starts)

    def bounding(self, limit: Limit) -> Limit:
        """A limit with these clocks, and the cap on a move."""
        if self._caps.move < (inf if limit.time is None else limit.time):
            limit = limit._replace(time=self._caps.move)
        return limit._replace(clocks=dict(self.now))

    def charge(self, player: str, seconds: float) -> Clock | None:
        self.charged += seconds
        if (clock := super().charge(player, seconds)) and clock.remaining > self._caps.remaining:
            self.now[player] = clock = clock._replace(remaining=self._caps.remaining)
        return clock

    def set_left(self, player: str, seconds: float, count: int) -> None:
        """GTP's `time_left`: `count` is 0 in main time, else the stones or periods left."""
        if self._unlimited:
            return
        clock = self._control or Clock(0)
        if not (count and clock.period and clock.period_moves == 1):
            self.now[player] = clock._replace(remaining=seconds, moves=count)
        elif seconds < clock.period:
            self.now[player] = clock._replace(remaining=seconds, moves=1, periods=count)
        else:
            self.now[player] = clock._replace(remaining=0, periods=count)
