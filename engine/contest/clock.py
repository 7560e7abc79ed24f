"""How a clock runs: increments, moves in a time, byo-yomi and Canadian overtime.

A `Clock` with both `period` and `moves` is part of the way through a period of overtime, of which
`remaining` is left. A fixed time for each move, be it days, is byo-yomi with no main time.
"""

from collections.abc import Mapping
from math import ceil

from turnwire.protocol.values import Clock


class Clocks:
    """The time of each player who has a clock."""

    def __init__(self, starts: Mapping[str, Clock] | None = None) -> None:
        self.starts = dict(starts or {})
        self.now = dict(self.starts)

    def set(self, player: str, clock: Clock | None) -> None:
        """Start a player's clock afresh, or remove it."""
        for clocks in (self.starts, self.now):
            if clock:
                clocks[player] = clock
            else:
                clocks.pop(player, None)

    def charge(self, player: str, seconds: float) -> Clock | None:
        """Pay for a move, and return the clock that it leaves."""
        if clock := self.now.get(player):
            self.now[player] = clock = after_move(clock, seconds, self.starts.get(player))
        return clock


def allowance(clock: Clock) -> float:
    """The seconds until its flag falls."""
    return max(clock.remaining, 0.0) + (clock.period and clock.period * _periods_ahead(clock))


def face(clock: Clock) -> float:
    """The seconds that it shows: those of the main time, and then those of the period."""
    return clock.remaining if clock.remaining > 0 or clock.moves else clock.period


def run_down(clock: Clock, seconds: float) -> Clock:
    """The clock so far into a move. It stops at zero: whether the flag fell is not its affair."""
    remaining = max(clock.remaining, 0.0) - seconds
    period, moves, periods = clock.period, clock.moves, clock.periods
    if period and remaining < 0 and (ahead := _periods_ahead(clock)):
        begun = ceil(min(-remaining / period, ahead))
        remaining += begun * period
        moves, periods = clock.period_moves, ahead - begun + 1
    return clock._replace(remaining=max(remaining, 0.0), moves=moves, periods=periods)


def after_move(clock: Clock, seconds: float, start: Clock | None) -> Clock:
    """The last of a session's moves earns the time and the moves of `start` again."""
    if not (clock.period or clock.moves):  # the usual kind, while the next engine is waiting
        return Clock(max(clock.remaining - seconds, 0.0) + clock.increment, *clock[1:])
    clock = run_down(clock, seconds)
    remaining, moves = clock.remaining, clock.moves
    if moves != 1:
        moves = max(moves - 1, 0)
    elif clock.period:
        is_canadian = clock.period_moves > 1
        remaining, moves = (clock.period, clock.period_moves) if is_canadian else (0.0, 0)
    elif start and start.moves:
        remaining, moves = remaining + start.remaining, start.moves
    else:
        moves = 0
    return clock._replace(remaining=remaining + clock.increment, moves=moves)


def _periods_ahead(clock: Clock) -> int:
    return max(clock.periods - bool(clock.moves), 0)
