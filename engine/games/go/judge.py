"""Which stones are dead, judged by who ends up with each point in seeded playouts."""

from typing import NamedTuple

from turnwire.engine.games.go.playouts import GoSimulation
from turnwire.engine.games.go.rules import GoReferee
from turnwire.engine.games.goban.game import BLACK, WHITE
from turnwire.engine.games.goban.grid import Grid
from turnwire.engine.search.signal import Signal

PLAYOUTS = 400
_DEAD = 0.6
"""A chain is dead if the opponent gets its points this often, and has it surrounded."""
_PLAINLY_DEAD = 0.8
"""And this often, surrounded or not."""
_SAFE = 0.8
_NEUTRAL = 0.5

Shares = dict[int, tuple[float, float]]


class Verdict(NamedTuple):
    """Sets of points."""

    dead: frozenset[int] = frozenset()
    seki: frozenset[int] = frozenset()
    seki_eyes: frozenset[int] = frozenset()
    unsettled: frozenset[int] = frozenset()
    """Where play could still change the count."""


def judge(
    referee: GoReferee, grid: Grid, signal: Signal, playouts: int = PLAYOUTS
) -> Verdict | None:
    """None if the signal expires first."""
    shares = GoSimulation(referee, 0, True, 0).survey(playouts, signal)
    if shares is None:
        return None
    colours, chains = referee.colours(), referee.chains()
    dead = _dead(referee, shares)
    owners = {**colours, **referee.territory(dead)}
    neutral = {p for p in shares if p not in owners and 1 - sum(shares[p]) > _NEUTRAL}
    beside_neutral = {other for point in neutral for other in grid.sides(point)}
    shared = {p for chain in chains if not beside_neutral.isdisjoint(chain) for p in chain} - dead
    # The eyes of a chain in seki, and the other chains around those eyes, are part of it.
    seki = grid.spread(shared, lambda point, other: owners.get(other) == owners[point])
    safe = {point for point, colour in owners.items() if shares[point][colour - 1] >= _SAFE}
    living = colours.keys() - dead
    return Verdict(
        dead,
        frozenset(seki & living),
        frozenset(seki - living),
        frozenset(shares.keys() - safe - neutral),
    )


def _dead(referee: GoReferee, shares: Shares) -> frozenset[int]:
    colours = referee.colours()
    doubtful = []
    for chain in referee.chains():
        enemy = BLACK + WHITE - colours[chain[0]]
        lost = sum(shares[point][enemy - 1] for point in chain) / len(chain)
        if lost >= _DEAD:
            doubtful.append((lost, enemy, chain))
    while True:
        dead = frozenset(point for _, _, chain in doubtful for point in chain)
        territory = referee.territory(dead)
        killers = {colour for point, colour in colours.items() if point not in dead}
        confirmed = [
            (lost, enemy, chain)
            for lost, enemy, chain in doubtful
            if territory.get(chain[0]) == enemy or (lost >= _PLAINLY_DEAD and enemy in killers)
        ]
        if len(confirmed) == len(doubtful):
            return dead
        doubtful = confirmed
