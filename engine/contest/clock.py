"""How a clock runs: increments, so many moves in a time, byo-yomi and Canadian overtime.

A `Clock` with both `period` and `moves` is part of the way through a period of overtime, of which
`remaining` is left. A fixed time for each move, even one of days, is byo-yomi with no main time.
"""

from collections.abc import Iterable, Mapping
from math import ceil

from turnwire.engine.records.record import RecordedPly
from turnwire.engine.support.tuples import new_tuple
from turnwire.protocol.values import Clock


class Clocks:
    """The clocks of a game, by player. A player with no time limit has none."""

    def __init__(self, starts: Mapping[str, Clock] | None = None) -> None:
        self.starts = dict(starts or {})
        self.now = dict(self.starts)

    @classmethod
    def after(cls, starts: Mapping[str, Clock], plies: Iterable[RecordedPly]) -> "Clocks":
        """Returns the clocks as these moves left them."""
        clocks = cls(starts)
        for ply in plies:
            if ply.seconds is not None:
                clocks.charge(ply.player, ply.seconds)
        return clocks

    def set(self, player: str, clock: Clock | None) -> None:
        """Starts a player's clock afresh, or removes it."""
        for clocks in (self.starts, self.now):
            if clock:
                clocks[player] = clock
            else:
                clocks.pop(player, None)

    def charge(self, player: str, seconds: float) -> Clock | None:
        """Charges a player for a move, and returns the clock that is left."""
        if clock := self.now.get(player):
            self.now[player] = clock = after_move(clock, seconds, self.starts.get(player))
        return clock


def time_to_flag(clock: Clock) -> float:
    """Returns the seconds until the flag falls, overtime included."""
    return max(clock.remaining, 0.0) + (clock.period and clock.period * _periods_ahead(clock))


def time_shown(clock: Clock) -> float:
    """Returns the seconds that a clock shows: the main time, and after that the period's."""
    return clock.remaining if clock.remaining > 0 or clock.moves else clock.period


def run_down(clock: Clock, seconds: float) -> Clock:
    """Returns the clock after so many seconds of a move. It stops at zero, and judges no flag."""
    remaining = max(clock.remaining, 0.0) - seconds
    period, moves, periods = clock.period, clock.moves, clock.periods
    if period and remaining < 0 and (ahead := _periods_ahead(clock)):
        begun = ceil(min(-remaining / period, ahead))
        remaining += begun * period
        moves, periods = clock.period_moves, ahead - begun + 1
    return clock._replace(remaining=max(remaining, 0.0), moves=moves, periods=periods)


def after_move(clock: Clock, seconds: float, start: Clock | None) -> Clock:
    """Returns the clock after a whole move. Under 40/60, the 40th adds `start` again."""
    if not (clock.period or clock.moves):  # This common case is kept quick.
        left = clock.remaining - seconds if clock.remaining > seconds else 0.0
        return new_tuple(Clock, (left + clock.increment, *clock[1:]))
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
