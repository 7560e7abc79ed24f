"""How much of its time one move may take."""

from math import inf

from turnwire.protocol.values import Clock, Limit

MOVES_LEFT = 30
"""Over how many moves a clock is spread, where the game cannot say."""

_STRETCH = 4.0
"""How far past its aim a search may go when the position is unclear."""


def budget(limit: Limit, player: str, moves_left: float, overhead: float) -> tuple[float, float]:
    """The seconds to aim for, and those never to pass. `overhead` is lost on each move."""
    soft = hard = inf
    if player in limit.clocks:
        soft, hard = _from_clock(limit.clocks[player], max(moves_left, 1.0), overhead)
    if limit.time is not None:
        hard = min(hard, limit.time - min(overhead, limit.time / 20))
    return min(soft, hard), hard


def spent(limit: Limit, player: str, seconds: float) -> Limit:
    """What is left of a limit, once the mover has lost these seconds."""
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
    # Overtime can be drawn on only from main time; a counted period must not run out.
    overtime = 0.0 if clock.moves else 0.9 * clock.period / max(clock.period_moves, 1)
    remaining = max(clock.remaining, 0.0)
    share = remaining / horizon + 0.8 * clock.increment
    ceiling = remaining * (0.9 if horizon <= 1 or overtime else 0.5)
    hard = max(min(_STRETCH * share, ceiling) + overtime - overhead, 0.0)
    return min(max(share + overtime - overhead / 2, share / 2), hard), hard
