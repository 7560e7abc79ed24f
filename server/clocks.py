"""The clocks of a session: as a client set them, and run down by the engine's own moves."""

from turnwire.protocol.values import Clock


class Clocks:
    def __init__(self) -> None:
        self.now: dict[str, Clock] = {}
        """By player. One with no clock has no limit."""
        self._start: Clock | None = None
        self._unlimited = False

    def set_control(self, clock: Clock | None, players: tuple[str, ...]) -> None:
        """The time that each player begins this game and later ones with; None for no limit."""
        self._start, self._unlimited = clock, clock is None
        self.reset(players)

    def reset(self, players: tuple[str, ...]) -> None:
        self.now = dict.fromkeys(players, self._start) if self._start else {}

    def set_left(self, player: str, seconds: float, count: int) -> None:
        """GTP's `time_left`: `count` is 0 in main time, else the stones or periods left."""
        if self._unlimited:
            return
        clock = self._start or Clock(0)
        if not count:
            self.now[player] = clock._replace(remaining=seconds)
        elif clock.period and clock.period_moves == 1:
            period = min(seconds, clock.period) or clock.period
            self.now[player] = clock._replace(remaining=0, period=period, periods=count)
        else:
            self.now[player] = clock._replace(remaining=seconds, moves=count)

    def charge(self, player: str, seconds: float) -> None:
        """Pay for a move, for clients that do not send the time left before each."""
        if player in self.now:
            self.now[player] = _after(self.now[player], seconds)


def _after(clock: Clock, seconds: float) -> Clock:
    left, moves = clock.remaining - seconds, clock.moves
    if not moves and left < 0 and clock.period:  # overtime began during this move
        left, moves = clock.period + left, clock.period_moves
    if moves == 1 and clock.period:
        refill = clock.period_moves > 1
        return clock._replace(remaining=clock.period * refill, moves=clock.period_moves * refill)
    return clock._replace(remaining=max(left, 0) + clock.increment, moves=max(moves - 1, 0))
