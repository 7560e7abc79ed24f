"""Decides which stones are dead, which are in doubt, and where there is still play."""

from typing import NamedTuple

from turnwire.engine.games.go.judge.benson import unconditional
from turnwire.engine.games.go.judge.groups import Fate, GroupReader
from turnwire.engine.games.go.judge.guess import dead_stones
from turnwire.engine.games.go.judge.playouts import ZonePlayouts
from turnwire.engine.games.go.judge.symmetry import canonical_form
from turnwire.engine.games.go.rules import GoState
from turnwire.engine.games.goban.game import BLACK, WHITE, enemy_of
from turnwire.engine.games.goban.grid import Grid
from turnwire.engine.support.signal import Signal


class JudgeBudget(NamedTuple):
    playouts: int
    """The number of playouts of the whole board."""
    reading: int
    """The effort that `GroupReader` may spend."""


FULL, QUICK = JudgeBudget(400, 1_500_000), JudgeBudget(64, 0)
_FEW_PLAYOUTS = 16

_SAFE = 0.8
"""A point is settled if its owner gets it in at least this share of playouts."""
_NEUTRAL = 0.5
"""A point counts as unfilled if neither colour gets it in over this share of playouts."""
_REACH = 4
"""Territory that is more steps than this from every living stone is still open to invasion."""

Shares = dict[int, tuple[float, float]]
"""How often each point ends as Black's and as White's."""


class Judgement(NamedTuple):
    """The judge's verdict on a board. Each field is a set of points."""

    dead: frozenset[int] = frozenset()
    doubtful: frozenset[int] = frozenset()
    """The stones whose fate is unsure, whether or not they are guessed to be dead."""
    seki: frozenset[int] = frozenset()
    seki_eyes: frozenset[int] = frozenset()
    unsettled: frozenset[int] = frozenset()
    """The points where play could still change the score."""
    unfilled: frozenset[int] = frozenset()
    """The points where neither side wants to play."""


def judge(
    state: GoState, grid: Grid, signal: Signal, effort: JudgeBudget = FULL
) -> Judgement | None:
    """Judges the stones, ignoring the moves played. Returns None if the signal expires first."""
    stones, ways_back = canonical_form(state.colours(), grid)
    standard = state.blank()
    standard.arrange(stones)
    judgement = _judge(standard, grid, signal, effort)
    if judgement is None:
        return None
    # A symmetrical board maps back in several ways, and a stone is dead only if all of them agree.
    dead, doubtful, _, _, unsettled, unfilled = (
        [frozenset(way[p] for p in points) for way in ways_back] for points in judgement
    )
    agreed, none = frozenset.intersection(*dead), frozenset[int]()
    judgement = Judgement(
        doubtful=none.union(*doubtful, none.union(*dead) - agreed),
        unsettled=none.union(*unsettled),
        unfilled=frozenset.intersection(*unfilled),
    )
    return with_dead(judgement, agreed, state, grid)


def contested(state: GoState, grid: Grid, signal: Signal) -> int | None:
    """Estimates how many points could still go to either colour, far more cheaply than `judge`."""
    shares = ZonePlayouts(state, grid.names).owner_shares(_FEW_PLAYOUTS, signal)
    return None if shares is None else sum(min(both) > 1 - _SAFE for both in shares.values())


def with_dead(judgement: Judgement, dead: frozenset[int], state: GoState, grid: Grid) -> Judgement:
    """Returns the judgement with these dead stones, and with the seki that they leave."""
    colours = state.colours()
    owners = {**colours, **state.territory(dead)}
    living = colours.keys() - dead
    beside_neutral = {p for point in judgement.unfilled - owners.keys() for p in grid.sides(point)}
    # The eyes of a chain in seki, and the other chains around those eyes, are part of it.
    seki = grid.spread(beside_neutral & living, lambda p, other: owners.get(other) == owners[p])
    return judgement._replace(
        dead=dead, seki=frozenset(seki & living), seki_eyes=frozenset(seki - living)
    )


def _judge(state: GoState, grid: Grid, signal: Signal, effort: JudgeBudget) -> Judgement | None:
    """Takes the unconditionally alive regions as certain, and plays out the rest of the board."""
    colours, held = state.colours(), unconditional(state, grid)
    playouts = ZonePlayouts(state, grid.names.keys() - held.keys())
    shares = playouts.owner_shares(effort.playouts, signal)
    if shares is None:
        return None
    shares |= {p: (float(c == BLACK), float(c == WHITE)) for p, c in held.items()}
    unfilled = frozenset(point for point in shares if 1 - sum(shares[point]) > _NEUTRAL)
    risks = _risks(state, shares)
    reader = GroupReader(state, grid, risks, effort.reading, signal)
    fates = reader.fates(colours.keys() - held.keys(), unfilled)
    if signal.expired():
        return None
    fates |= {p: Fate.ALIVE if held[p] == colours[p] else Fate.DEAD for p in held if p in colours}
    doubtful = frozenset(point for point in fates if fates[point] not in (Fate.ALIVE, Fate.DEAD))
    dead = dead_stones(state, grid, fates, risks)
    unsettled = doubtful | _unsettled(state, grid, shares, dead, unfilled)
    return Judgement(dead, doubtful, unsettled=unsettled, unfilled=unfilled)


def _risks(state: GoState, shares: Shares) -> dict[int, float]:
    colours, risks = state.colours(), dict[int, float]()
    for chain in state.chains():
        risk = sum(shares[point][enemy_of(colours[point]) - 1] for point in chain) / len(chain)
        risks |= dict.fromkeys(chain, risk)
    return risks


def _unsettled(
    state: GoState, grid: Grid, shares: Shares, dead: frozenset[int], unfilled: frozenset[int]
) -> set[int]:
    colours = state.colours()
    owners = {**colours, **state.territory(dead)}
    guarded = grid.within(colours.keys() - dead, _REACH)
    safe = {point for point, colour in owners.items() if shares[point][colour - 1] >= _SAFE}
    return shares.keys() - (safe & guarded) - (unfilled - owners.keys())
