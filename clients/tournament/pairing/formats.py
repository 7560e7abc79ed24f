"""Who plays whom, and how often. A format reads the standings, and keeps no state of its own."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations, groupby
from typing import ClassVar

from turnwire.clients.tournament.results import Fixture, Pairing
from turnwire.clients.tournament.standings import Standings

TIE_BREAK_PAIRS = 2
_NOBODY = -1
"""The seat of a bye's opponent."""
_TIER = 2**24
"""More than a whole round can cost in any one respect, with the most players and rounds."""

Seats = tuple[int, ...]


class Format(ABC):
    name: ClassVar[str]
    ranking: ClassVar[str] = "by points, and then by rating"
    """`merit`, in words."""

    def __init__(self, standings: Standings) -> None:
        self.standings = standings
        self._plan = standings.plan
        self._seats = list(range(len(self._plan.players)))

    @property
    @abstractmethod
    def _all_pairings(self) -> int:
        """How many pairings the whole event has, without byes."""

    @abstractmethod
    def _pair(self) -> list[Seats]:
        """The next round, given that the last is complete."""

    def merit(self, seat: int) -> tuple[float, ...]:
        """What ranks a player, greatest first. Its rating settles what this leaves level."""
        return (self.points(seat),)

    def points(self, seat: int) -> float:
        return self.standings.totals[seat].points

    @property
    def round(self) -> int:
        """The last that has been drawn."""
        return self.standings.pairings[-1].round if self.standings.pairings else 0

    @property
    def planned(self) -> int:
        lengths = self._lengths()
        return sum(lengths.values()) + (self._all_pairings - len(lengths)) * self._plan.games

    @property
    def left(self) -> int:
        return 0 if self.finished else self.planned - self.standings.played

    @property
    def finished(self) -> bool:
        return bool(self.standings.verdict) or self.standings.played >= self.planned

    def draw(self) -> list[Pairing]:
        """The next round's pairings; none while a drawn round has games to come."""
        if self.standings.played < sum(self._lengths().values()):
            return []
        return [Pairing(self.round + 1, *entry) for entry in enumerate(self._pair(), 1)]

    def fixtures(self) -> Iterator[Fixture]:
        """Every game of the drawn rounds, played or not. More games only lengthen the list."""
        lengths = self._lengths()
        for leg in range(max(lengths.values(), default=0)):
            for (round_, board, seats), length in lengths.items():
                if leg < length:
                    yield Fixture(round_, board, leg, seats[::-1] if leg % 2 else seats)

    def _lengths(self) -> dict[Pairing, int]:
        contested = (pairing for pairing in self.standings.pairings if not self._is_bye(pairing))
        return {pairing: self._length(pairing) for pairing in contested}

    def _length(self, pairing: Pairing) -> int:
        return self._plan.games

    def _is_bye(self, pairing: Pairing) -> bool:
        return len(pairing.seats) == 1


class _Fixed(Format):
    """One round, whatever the results. So a player who is added only adds boards to it."""

    def draw(self) -> list[Pairing]:
        drawn = {frozenset(pairing.seats) for pairing in self.standings.pairings}
        missing = (seats for seats in self._pair() if frozenset(seats) not in drawn)
        return [Pairing(1, *entry) for entry in enumerate(missing, len(drawn) + 1)]


class RoundRobin(_Fixed):
    name = "round-robin"

    @property
    def _all_pairings(self) -> int:
        return len(self._seats) * (len(self._seats) - 1) // 2

    def _pair(self) -> list[Seats]:
        """Ordered by the circle method, so that all advance together, with colours balanced."""
        circle = len(self._seats) - 1 + len(self._seats) % 2
        pairs = [(a, b) for b in self._seats for a in range(b)]
        pairs.sort(key=lambda pair: (2 * pair[0] if pair[1] == circle else sum(pair)) % circle)
        return [(a, b) if (a + b) % 2 else (b, a) for a, b in pairs]


class Gauntlet(_Fixed):
    """The first player meets each of the others."""

    name = "gauntlet"
    ranking = "by rating, since the first player has more games than the others"

    @property
    def _all_pairings(self) -> int:
        return len(self._seats) - 1

    def _pair(self) -> list[Seats]:
        return [(0, other) if other % 2 else (other, 0) for other in self._seats[1:]]

    def merit(self, seat: int) -> tuple[float, ...]:
        return ()


class Swiss(Format):
    """Each round pairs players who stand close, and who have not met if that can be arranged."""

    name = "swiss"
    ranking = "by points, with a bye counted as a pairing won outright, and then by rating"

    @property
    def _all_pairings(self) -> int:
        return len(self._seats) // 2 * (self._plan.rounds or 1)

    def points(self, seat: int) -> float:
        """A bye counts as a pairing won outright."""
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
        rung = {_NOBODY: 0} | {seat: scores.index(points[seat]) for seat in points}
        met = Counter(frozenset((*p.seats, _NOBODY)[:2]) for p in self.standings.pairings)

        def costs(a: int, b: int) -> tuple[int, ...]:
            """A second bye is worst, then a rematch, then a gap in points."""
            times, gap = met[frozenset((a, b))], (rung[a] - rung[b]) ** 2
            return (times, 0, 0, gap) if b == _NOBODY else (0, times > 0, times**2, gap)

        earlier = [pairing.seats for pairing in self._lengths()]
        firsts = Counter(first for first, _ in earlier)
        firsts.subtract(second for _, second in earlier)
        pairs = _cheapest_pairs(order, costs)
        games = [(a, b) if firsts[a] <= firsts[b] else (b, a) for a, b in pairs if b != _NOBODY]
        return [*games, *((a,) for a, b in pairs if b == _NOBODY)]


def _top_against_bottom(group: list[int]) -> list[int]:
    """Players on equal points, so that neighbours are from opposite halves. An odd one is last."""
    half = len(group) // 2
    pairs = zip(group[:half], group[half:], strict=False)
    return [*(seat for pair in pairs for seat in pair), *group[2 * half :]]


def _cheapest_pairs(order: list[int], costs: Callable[[int, int], tuple[int, ...]]) -> list[Seats]:
    """Pair everyone for the least total of each cost in turn, and then with near neighbours."""
    import rustworkx  # slow to import, and only a Swiss needs it

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    for high, low in combinations(graph.add_nodes_from(order), 2):
        weight = 0
        for cost in (*costs(order[high], order[low]), (low - high) ** 2):
            weight = weight * _TIER - cost
        graph.add_edge(high, low, weight)
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(order[high], order[low]) for high, low in sorted(map(sorted, matching))]


class Knockout(Format):
    """Seeded in the order given. A level tie gets more pairs, and then goes to the higher seed."""

    name = "knockout"
    ranking = "by the round reached, and then by rating"

    @property
    def _all_pairings(self) -> int:
        return len(self._seats) - 1

    def merit(self, seat: int) -> tuple[float, ...]:
        """The round that it has reached, counting one more for a tie that it has won."""
        own = [pairing for pairing in self.standings.pairings if seat in pairing.seats]
        return (own[-1].round + (self.survivor(own[-1]) == seat) if own else 0,)

    def survivor(self, pairing: Pairing) -> int | None:
        """Who goes through, once that is settled."""
        board = self.standings.boards[pairing[:2]]
        if not self._is_bye(pairing) and board.played < self._length(pairing):
            return None
        return max(pairing.seats, key=lambda seat: (board.halves[seat], -seat))

    def _length(self, pairing: Pairing) -> int:
        board = self.standings.boards[pairing[:2]]
        if pairing.round < self.round:
            return board.played  # games that are added now must not unseat its winner
        extra = board.played - self._plan.games
        if extra < 0:
            return self._plan.games
        level = len({board.halves[seat] for seat in pairing.seats}) == 1
        return board.played + (extra % 2 or 2 * (level and extra < 2 * TIE_BREAK_PAIRS))

    def _pair(self) -> list[Seats]:
        if self.round:
            last = (pairing for pairing in self.standings.pairings if pairing.round == self.round)
            bracket = [self.survivor(pairing) or 0 for pairing in last]
        else:
            bracket = [0]
            while len(bracket) < len(self._seats):
                bracket = [seat for top in bracket for seat in (top, 2 * len(bracket) - 1 - top)]
        ties = zip(bracket[::2], bracket[1::2], strict=True)
        return [tuple(sorted(seat for seat in tie if seat in self._seats)) for tie in ties]


class Solving(_Fixed):
    """For one-player rulesets: every solver tries every level."""

    name = "solving"
    ranking = "by levels solved, then by the fewest turns in those, and then by time"

    @property
    def _all_pairings(self) -> int:
        return len(self._seats)

    def _pair(self) -> list[Seats]:
        return [(seat,) for seat in self._seats]

    def _is_bye(self, pairing: Pairing) -> bool:
        return False

    def merit(self, seat: int) -> tuple[float, ...]:
        totals = self.standings.totals[seat]
        return totals.wins, -totals.turns, -totals.seconds


FORMATS: dict[str, type[Format]] = {
    kind.name: kind for kind in (RoundRobin, Gauntlet, Swiss, Knockout, Solving)
}


def format_of(standings: Standings) -> Format:
    return FORMATS[standings.plan.format](standings)
