"""The Swiss format."""

from collections import Counter
from collections.abc import Callable
from itertools import combinations, groupby

from turnwire.clients.tournament.pairing.base import Format, Seats

_NOBODY = -1
"""The seat of a bye's opponent."""
_TIER = 2**24
"""Each cost weighs this many times the next. No cost of a whole round can add up to as much."""


class Swiss(Format):
    """Each round pairs players with similar scores, and avoids rematches where it can."""

    name = "swiss"
    ranked_by = "by points, with a bye counted as a pairing won outright, and then by rating"

    @property
    def _pairing_count(self) -> int:
        return len(self._seats) // 2 * (self._plan.rounds or 1)

    def points(self, seat: int) -> float:
        """Returns a player's points, counting a bye as a pairing won outright."""
        return super().points(seat) + self._byes(seat) * self._plan.games

    def _byes(self, seat: int) -> int:
        return sum(pairing.seats == (seat,) for pairing in self.standings.pairings)

    def _pair(self) -> list[Seats]:
        points = {seat: self.points(seat) for seat in self._seats}
        order = sorted(points, key=points.__getitem__, reverse=True)
        last = [min(reversed(order), key=self._byes), _NOBODY] if len(order) % 2 else []
        groups = groupby((seat for seat in order if seat not in last), points.get)
        order = [seat for _, group in groups for seat in _top_against_bottom(list(group))] + last
        scores = sorted(set(points.values()))
        score_rank = {_NOBODY: 0} | {seat: scores.index(points[seat]) for seat in points}
        met = Counter(frozenset((*p.seats, _NOBODY)[:2]) for p in self.standings.pairings)

        def costs(a: int, b: int) -> tuple[int, ...]:
            """Ranks the faults of a pairing: a second bye, a rematch, and then a gap in points."""
            times, gap = met[frozenset((a, b))], (score_rank[a] - score_rank[b]) ** 2
            return (times, 0, 0, gap) if b == _NOBODY else (0, times > 0, times**2, gap)

        earlier = [pairing.seats for pairing in self._lengths()]
        firsts = Counter(first for first, _ in earlier)
        firsts.subtract(second for _, second in earlier)
        pairs = _min_cost_matching(order, costs)
        games = [(a, b) if firsts[a] <= firsts[b] else (b, a) for a, b in pairs if b != _NOBODY]
        return [*games, *((a,) for a, b in pairs if b == _NOBODY)]


def _top_against_bottom(group: list[int]) -> list[int]:
    """Interleaves the top and bottom halves of a score group. An odd player comes last."""
    half = len(group) // 2
    pairs = zip(group[:half], group[half:], strict=False)
    return [*(seat for pair in pairs for seat in pair), *group[2 * half :]]


def _min_cost_matching(
    order: list[int], costs: Callable[[int, int], tuple[int, ...]]
) -> list[Seats]:
    """Pairs everyone so as to minimise each cost in turn, and then the distance in `order`."""
    import rustworkx  # It is slow to import, and only a Swiss needs it.

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    for high, low in combinations(graph.add_nodes_from(order), 2):
        weight = 0
        for cost in (*costs(order[high], order[low]), (low - high) ** 2):
            weight = weight * _TIER - cost
        graph.add_edge(high, low, weight)
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(order[high], order[low]) for high, low in sorted(map(sorted, matching))]
