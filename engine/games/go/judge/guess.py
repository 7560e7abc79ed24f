"""Guesses which doubtful stones are dead, for when a score is needed despite the doubt."""

from turnwire.engine.games.go.judge.groups import Fate, is_shut_in, region_of
from turnwire.engine.games.go.rules import GoState
from turnwire.engine.games.goban.game import enemy_of
from turnwire.engine.games.goban.grid import Grid

_LEAST_RISK = 0.25
_MAX_NEUTRAL = 5
"""Players who pass are expected to leave at most this many neutral points around one group."""


def dead_stones(
    state: GoState, grid: Grid, fates: dict[int, Fate], risks: dict[int, float]
) -> frozenset[int]:
    """Returns the surely dead stones, and the likely dead ones inside the opponent's territory."""
    colours = state.colours()
    dead = frozenset(point for point in fates if fates[point] == Fate.DEAD)
    given_up, walls = _given_up(state, grid, fates, risks)
    likely = (given_up | {point for point in fates if fates[point] == Fate.PERHAPS_DEAD}) - walls
    while True:
        territory = state.territory(dead | likely)
        enclosed = {point for point in likely if territory.get(point) == enemy_of(colours[point])}
        if enclosed == likely:
            return dead | likely
        likely = enclosed


def _given_up(
    state: GoState, grid: Grid, fates: dict[int, Fate], risks: dict[int, float]
) -> tuple[set[int], set[int]]:
    """Returns the doubtful stones that the players seem to think dead, and the walls around them.

    Players close their borders before they pass. So if a group's life would leave many neutral
    points and its death would leave none, they most likely passed because it is dead.
    """
    colours, territory = state.colours(), state.territory()
    given_up, all_walls, seen = set[int](), set[int](), set[int]()
    for stone in sorted(fates, key=lambda point: (-risks[point], point)):
        if stone in seen or fates[stone] in (Fate.ALIVE, Fate.DEAD):
            continue
        region = region_of({stone}, colours, grid)
        stones, walls = region & colours.keys(), grid.within(region, 1) - region
        seen |= stones
        if (
            is_shut_in(region, grid)
            and len(region - stones - territory.keys()) > _MAX_NEUTRAL
            and all(fates[p] != Fate.ALIVE and risks[p] >= _LEAST_RISK for p in stones)
            and all(fates[p] != Fate.DEAD and p not in given_up for p in walls)
        ):
            given_up |= stones
            all_walls |= walls
    chains = [chain for chain in state.chains() if not all_walls.isdisjoint(chain)]
    return given_up, all_walls.union(*chains)
