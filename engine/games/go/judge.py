"""Which stones are dead, judged by who ends up with each point in seeded playouts."""

from typing import NamedTuple

from turnwire.engine.games.go.playouts import GoSimulation
from turnwire.engine.games.go.rules import GoRulebook
from turnwire.engine.games.goban.game import BLACK, WHITE
from turnwire.engine.games.goban.grid import Grid
from turnwire.engine.support.signal import Signal

PLAYOUTS = 400

# How often the opponent must get a chain's points, for it to be dead:
_PLAINLY_DEAD = 0.8
_DEAD_IF_SURROUNDED = 0.6
_DEAD_IF_STRANDED = 0.3
"""Random play lets a stray stone live in a wide territory far more often than good play does."""

_SAFE = 0.8
_NEUTRAL = 0.5
_SMALL_EYE = 3
_MOST_ENCLOSED = 0.7
"""The share of the board beyond which a region is the open board, and no territory."""


class Judgement(NamedTuple):
    """Sets of points."""

    dead: frozenset[int] = frozenset()
    doubtful: frozenset[int] = frozenset()
    """The stones, dead or not, of which the judge is not sure."""
    seki: frozenset[int] = frozenset()
    seki_eyes: frozenset[int] = frozenset()
    unsettled: frozenset[int] = frozenset()
    """Where play could still change the count."""
    unfilled: frozenset[int] = frozenset()
    """Where neither side cares to play."""


def judge(
    rulebook: GoRulebook, grid: Grid, signal: Signal, playouts: int = PLAYOUTS
) -> Judgement | None:
    """None if the signal expires first."""
    shares = GoSimulation(rulebook, 0, True, 0).survey(playouts, signal)
    if shares is None:
        return None
    colours, chains = rulebook.colours(), rulebook.chains()
    risks: dict[int, float] = {}
    for chain in chains:
        risk = sum(shares[point][_enemy(colours[point]) - 1] for point in chain) / len(chain)
        risks |= dict.fromkeys(chain, risk)
    dead = _dead(rulebook, risks, _stranded(rulebook, grid, risks))
    owners = {**colours, **rulebook.territory(dead)}
    unfilled = frozenset(point for point in shares if 1 - sum(shares[point]) > _NEUTRAL)
    safe = {point for point, colour in owners.items() if shares[point][colour - 1] >= _SAFE}
    unsettled = frozenset(shares.keys() - safe - (unfilled - owners.keys()))
    doubtful = frozenset(
        p for p, risk in risks.items() if (1 - risk if p in dead else risk) > 1 - _SAFE
    )
    judgement = Judgement(doubtful=doubtful, unsettled=unsettled, unfilled=unfilled)
    return with_dead(judgement, dead, rulebook, grid)


def with_dead(
    judgement: Judgement, dead: frozenset[int], rulebook: GoRulebook, grid: Grid
) -> Judgement:
    """The judgement with these dead stones, and the seki that they leave."""
    colours = rulebook.colours()
    owners = {**colours, **rulebook.territory(dead)}
    living = colours.keys() - dead
    beside_neutral = {p for point in judgement.unfilled - owners.keys() for p in grid.sides(point)}
    # The eyes of a chain in seki, and the other chains around those eyes, are part of it.
    seki = grid.spread(beside_neutral & living, lambda p, other: owners.get(other) == owners[p])
    return judgement._replace(
        dead=dead, seki=frozenset(seki & living), seki_eyes=frozenset(seki - living)
    )


def _stranded(rulebook: GoRulebook, grid: Grid, risks: dict[int, float]) -> set[int]:
    """The stones that are walled in by safe ones, with next to no territory of their own."""
    colours, territory = rulebook.colours(), rulebook.territory()
    stranded, unseen = set(), set(colours)
    while unseen:
        stone = unseen.pop()
        region = _region(grid, colours, stone)
        stones = {point for point in region if point in colours}
        walls = {other for point in region for other in grid.sides(point)} - region
        eyes = sum(territory.get(point) == colours[stone] for point in region)
        shut_in = len(region) <= _MOST_ENCLOSED * grid.size**2
        if shut_in and eyes <= _SMALL_EYE and all(risks[w] < _DEAD_IF_STRANDED for w in walls):
            stranded |= stones
        unseen -= stones
    return stranded


def _region(grid: Grid, colours: dict[int, int], stone: int) -> set[int]:
    """All that a stone reaches without crossing an enemy."""
    return grid.spread([stone], lambda _, other: colours.get(other) != _enemy(colours[stone]))


def _dead(rulebook: GoRulebook, risks: dict[int, float], stranded: set[int]) -> frozenset[int]:
    """Start from all the doubtful stones, and spare those that would not lie in enemy territory."""
    colours = rulebook.colours()
    dead = frozenset(
        point
        for point, risk in risks.items()
        if risk >= (_DEAD_IF_STRANDED if point in stranded else _DEAD_IF_SURROUNDED)
    )
    while True:
        territory = rulebook.territory(dead)
        living = {colour for point, colour in colours.items() if point not in dead}
        confirmed = frozenset(
            point
            for point in dead
            if territory.get(point) == _enemy(colours[point])
            or (risks[point] >= _PLAINLY_DEAD and _enemy(colours[point]) in living)
        )
        if confirmed == dead:
            return dead
        dead = confirmed


def _enemy(colour: int) -> int:
    return BLACK + WHITE - colour
