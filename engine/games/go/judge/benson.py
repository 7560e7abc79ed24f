"""Benson's algorithm (1976), which finds the stones that live even if their owner always passes."""

from typing import NamedTuple

from turnwire.engine.games.go.rules import GoState
from turnwire.engine.games.goban.game import BLACK, WHITE
from turnwire.engine.games.goban.grid import Grid


class _Region(NamedTuple):
    """Connected points that are empty or the opponent's. A chain is named by its first stone."""

    points: set[int]
    walls: set[int]
    """The chains that surround the region."""
    eye_of: set[int]
    """The chains that have all of the region's empty points as liberties."""


def unconditional(state: GoState, grid: Grid) -> dict[int, int]:
    """Returns the owner of each unconditionally alive stone, and of each point in its eyes."""
    return {p: colour for colour in (BLACK, WHITE) for p in _held(state, grid, colour)}


def _held(state: GoState, grid: Grid, colour: int) -> set[int]:
    colours = state.colours()
    chain_of = {p: chain[0] for chain in state.chains() for p in chain if colours[p] == colour}
    regions = []
    for points in grid.parts(grid.names.keys() - chain_of.keys()):
        beside = {p: {chain_of[q] for q in grid.sides(p) if q in chain_of} for p in points}
        walls = set[int]().union(*beside.values())
        eye_of = walls.intersection(*(beside[p] for p in points if p not in colours))
        regions.append(_Region(points, walls, eye_of))
    living = set(chain_of.values())
    while True:
        regions = [region for region in regions if region.eye_of and region.walls <= living]
        two_eyed = {chain for chain in living if sum(chain in r.eye_of for r in regions) >= 2}
        if two_eyed == living:
            stones = {point for point, chain in chain_of.items() if chain in living}
            return stones.union(*(region.points for region in regions))
        living = two_eyed
