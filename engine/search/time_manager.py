"""Decides how much time one move may take."""

from math import inf

from turnwire.protocol.values import Clock, Limit

MOVES_LEFT = 30
"""The number of moves that a clock is spread over, when the game gives no estimate."""

_STRETCH = 4.0
"""A search of an unclear position may take this many times its share of the clock."""


def budget(limit: Limit, player: str, moves_left: float, overhead: float) -> tuple[float, float]:
    """Returns a move's soft and hard limits in seconds, allowing `overhead` for lag."""
    soft = hard = inf
    if player in limit.clocks:
        soft, hard = _from_clock(limit.clocks[player], max(moves_left, 1.0), overhead)
    if limit.time is not None:
        hard = min(hard, limit.time - min(overhead, limit.time / 20))
    return min(soft, hard), hard


def spent(limit: Limit, player: str, seconds: float) -> Limit:
    """Returns what is left of a limit after `player` has used `seconds` of it."""
    if limit.time is not None:
        limit = limit._replace(time=max(limit.time - seconds, limit.time / 10))
    if clock := limit.clocks.get(player):
        overtime = max(seconds - max(clock.remaining, 0), 0)
        left = clock._replace(
            remaining=max(clock.remaining - seconds, 0),
            period=max(clock.period - overtime, clock.period / 10),
        )
        limit = limit._replace(clocks={**limit.clocks, player: left})
    return limit


def _from_clock(clock: Clock, moves_left: float, overhead: float) -> tuple[float, float]:
    horizon = min(clock.moves, moves_left) if clock.moves else moves_left
    # Overtime is available only from main time. A period with a move count must not run out.
    overtime = 0.0 if clock.moves else 0.9 * clock.period / max(clock.period_moves, 1)
    remaining = max(clock.remaining, 0.0)
    share = remaining / horizon + 0.8 * clock.increment
    ceiling = remaining * (0.9 if horizon <= 1 or overtime else 0.5)
    hard = max(min(_STRETCH * share, ceiling) + overtime - overhead, 0.0)
    return min(max(share + overtime - overhead / 2, share / 2), hard), hard
