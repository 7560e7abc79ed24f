"""Decides each group's fate. Playouts settle the clear cases, and a search reads out the others.

A stone's risk is the share of playouts in which the opponent ends up with its chain's points.
"""

from collections.abc import Iterator
from enum import Enum, auto

from turnwire.engine.games.go.judge.fights import search
from turnwire.engine.games.go.judge.playouts import Fight
from turnwire.engine.games.go.rules import GoState
from turnwire.engine.games.goban.game import enemy_of
from turnwire.engine.games.goban.grid import Grid
from turnwire.engine.support.signal import Signal

_PLAIN = 0.03
"""A risk this close to 0 or 1 is believed without reading, unless there may be a seki."""
_CLEAR = 0.12
"""In a wide zone, a risk this close to 0 or 1 is believed without reading."""
_LIKELY_ALIVE, _LIKELY_DEAD = 0.22, 0.7
"""In a wide zone, a risk outside this range is believed unless the search clearly refutes it."""
_SAFE = 0.3
"""When strays are told from the walls around them, stones with less risk count as alive."""
_LEANING = 0.55
"""A doubtful group with at least this chance of dying is guessed to be dead."""
_ALIKE = 0.1
"""Neighbouring chains whose risks differ by less than this live or die together."""

_LOST, _HOPELESS, _PROMISING = 0.3, 0.15, 0.6
"""The thresholds for the first mover's chance in a fight."""

_NARROW, _WIDEST = 16, 70
"""The most empty points in a zone that the search reads well, and that it reads at all."""
_MAX_STRAYS = 2
_FEW_LIBERTIES = 5
"""A chain with more liberties than this is assumed not to be in seki."""
_MAX_ENCLOSED = 0.7
"""A region with more than this share of the board is open space rather than territory."""


class Fate(Enum):
    ALIVE = auto()
    PERHAPS_ALIVE = auto()
    PERHAPS_DEAD = auto()
    DEAD = auto()


class GroupReader:
    """Reads out groups, the largest first, until it has spent its `effort`.

    Effort is playouts times the size of their zone, so results are the same on every machine.
    """

    def __init__(
        self, state: GoState, grid: Grid, risks: dict[int, float], effort: int, signal: Signal
    ) -> None:
        self._effort = effort
        self._state, self._grid, self._risks, self._signal = state, grid, risks, signal
        self._colours, self._territory = state.colours(), state.territory()
        self._empty = grid.names.keys() - self._colours.keys()
        self._chains = [set(chain) for chain in state.chains()]
        self._liberties = [grid.within(chain, 1) & self._empty for chain in self._chains]

    def fates(self, stones: set[int], unfilled: frozenset[int]) -> dict[int, Fate]:
        """Returns the fates of whole chains. `unfilled` holds the points that stay neutral."""
        fates: dict[int, Fate] = {}
        for group in self._groups(stones):
            if self._signal.expired():
                break
            fate = self._fate(group, unfilled)
            if fate == Fate.DEAD and not is_shut_in(self._region(group), self._grid):
                fate = Fate.PERHAPS_DEAD
            fates |= dict.fromkeys(group, fate)
        return fates

    def _groups(self, stones: set[int]) -> Iterator[set[int]]:
        for chain in sorted(self._chains, key=len, reverse=True):
            if chain <= stones:
                group = self._group(chain, stones)
                stones = stones - group
                yield group

    def _group(self, chain: set[int], stones: set[int]) -> set[int]:
        """Returns a chain and the chains of similar risk that it reaches by shared liberties."""
        colour, risk = self._colours[min(chain)], self._risks[min(chain)]
        alike = {
            p for p in stones if self._colours[p] == colour and abs(self._risks[p] - risk) < _ALIKE
        }
        return alike & self._grid.spread(
            chain, lambda p, q: q in alike or (p in alike and q in self._empty)
        )

    def _fate(self, group: set[int], unfilled: frozenset[int]) -> Fate:
        risk = self._risk(group)
        likelier = Fate.DEAD if risk > 0.5 else Fate.ALIVE
        doubt = min(risk, 1 - risk)
        may_be_stray = len(group) <= _MAX_STRAYS and likelier == Fate.ALIVE
        if doubt < _PLAIN and not may_be_stray and not self._may_be_seki(group, likelier, unfilled):
            return likelier
        zone = self._zone(group, max(_PLAIN, doubt / 2))
        room = len(zone & self._empty)
        if room > _NARROW:
            if len(group) <= _MAX_STRAYS and (stray := self._as_stray(group)):
                return stray
            if doubt < _CLEAR:
                return likelier
        if room > _WIDEST or self._effort <= 0:
            return likelier if _is_likely(risk) else _guess(risk)
        return self._read(group, zone, likelier, is_narrow=room <= _NARROW)

    def _read(self, group: set[int], zone: set[int], likelier: Fate, is_narrow: bool) -> Fate:
        """Searches a fight. A fate is sure if it follows even when the losing side moves first.

        Only in a narrow zone does the search read well enough to overrule the playouts.
        """
        risk, colour = self._risk(group), self._colours[min(group)]
        focus = zone if is_narrow else self._grid.within(group, 2)

        def escape(fate: Fate) -> float:
            first = colour if fate == Fate.DEAD else enemy_of(colour)
            fight = Fight(self._state, zone, focus, group, first)
            chance, playouts = search(fight, self._signal, thorough=is_narrow)
            self._effort -= playouts * len(zone)
            return chance

        escapes = {likelier: escape(likelier)}
        if escapes[likelier] < (_PROMISING if _is_likely(risk) and not is_narrow else _LOST):
            return likelier
        other = Fate.ALIVE if likelier == Fate.DEAD else Fate.DEAD
        escapes[other] = escape(other)
        if is_narrow and escapes[other] < _HOPELESS:
            # A kill that playouts seldom find mostly needs a ko, as bent four in the corner does,
            # and the search knows nothing of the threats on the rest of the board.
            return Fate.PERHAPS_DEAD if risk < _LIKELY_ALIVE else other
        return _guess((risk + escapes[Fate.ALIVE] + 1 - escapes[Fate.DEAD]) / 3)

    def _as_stray(self, group: set[int]) -> Fate | None:
        """Returns the fate of one or two eyeless stones among living enemies, or else None.

        Such strays are dead by custom, even where the best play could make them live.
        """
        risk, region = self._risk(group), self._region(group)
        if risk >= _LIKELY_DEAD:
            return Fate.DEAD
        walls, stones = self._grid.within(region, 1) - region, region - self._empty
        has_eye = any(self._territory.get(p) == self._colours[min(group)] for p in region)
        has_weak_wall = any(self._risks[p] >= _SAFE for p in walls)
        if has_eye or has_weak_wall or not is_shut_in(region, self._grid):
            return None
        if all(self._risks[point] >= _SAFE for point in stones):
            return Fate.DEAD
        return Fate.PERHAPS_DEAD if stones == group else None

    def _region(self, group: set[int]) -> set[int]:
        return region_of(group, self._colours, self._grid)

    def _risk(self, group: set[int]) -> float:
        return sum(self._risks[point] for point in sorted(group)) / len(group)

    def _may_be_seki(self, group: set[int], likelier: Fate, unfilled: frozenset[int]) -> bool:
        """Returns whether to check for seki, which playouts can both imagine and throw away."""
        around = self._grid.within(group, 1)
        if likelier == Fate.ALIVE:
            return not around.isdisjoint(unfilled)
        return any(
            len(liberties) <= _FEW_LIBERTIES and chain & (around - group) and liberties & around
            for chain, liberties in zip(self._chains, self._liberties, strict=True)
        )

    def _zone(self, group: set[int], safe: float) -> set[int]:
        """Returns the points that a group reaches before walls, whose risk is under `safe`.

        A wall cannot be captured while it has a liberty outside the zone, so a chain with none is
        not a wall. A wall with only a small eye outside may be in seki, so its eye joins the zone.
        """
        loose = self._empty | {point for point, risk in self._risks.items() if risk >= safe}
        inner, mortal = self._grid.spread(group, lambda _, p: p in loose), set[int]()
        while True:
            border, size = self._grid.within(inner, 1) - inner - mortal, len(inner) + len(mortal)
            for chain, liberties in zip(self._chains, self._liberties, strict=True):
                if chain.isdisjoint(border):
                    continue
                beyond = self._resources(chain, loose - inner)
                if liberties <= inner:
                    inner |= chain | beyond
                elif len(beyond & self._empty) <= _FEW_LIBERTIES:
                    inner |= beyond
                    mortal |= chain
            if len(inner) + len(mortal) == size:
                return inner | mortal

    def _resources(self, chain: set[int], points: set[int]) -> set[int]:
        """Returns the `points` that a chain reaches by its liberties and its likely captures."""
        beside = self._grid.within(chain, 1) & points
        gains = {point for point in beside if point in self._empty or self._risks[point] > 0.5}
        return self._grid.spread(gains, lambda _, point: point in points)


def region_of(stones: set[int], colours: dict[int, int], grid: Grid) -> set[int]:
    """Returns every point that stones of one colour reach without crossing an enemy stone."""
    colour = colours[min(stones)]
    return grid.spread(stones, lambda _, point: colours.get(point, colour) == colour)


def is_shut_in(region: set[int], grid: Grid) -> bool:
    return len(region) <= _MAX_ENCLOSED * grid.size**2


def _is_likely(risk: float) -> bool:
    return not _LIKELY_ALIVE <= risk < _LIKELY_DEAD


def _guess(risk: float) -> Fate:
    return Fate.PERHAPS_DEAD if risk >= _LEANING else Fate.PERHAPS_ALIVE
