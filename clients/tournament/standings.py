"""The running totals of an event. Of a game they keep only a hash or two."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from operator import sub
from typing import NamedTuple

from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tournament.repeats import Repeats
from turnwire.clients.tournament.results import VOID, Contestant, Pairing, Result
from turnwire.engine.ratings import Tally

Meeting = tuple[Contestant, Contestant]


class SprtDecision(NamedTuple):
    """An SPRT's decision, which later games do not change."""

    decision: str | None
    """None if it was given up, since the games only repeated."""
    llr: float
    games: int


@dataclass
class Totals:
    wins: int = 0
    draws: int = 0
    losses: int = 0
    forfeits: Counter[str] = field(default_factory=Counter)
    """Its own, by reason."""
    turns: int = 0
    """Over the games that it won, as is `seconds`."""
    seconds: float = 0.0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2


@dataclass
class PairingScore:
    """How one pairing stands."""

    played: int = 0
    """Void games included."""
    halves: Counter[int] = field(default_factory=Counter)
    """Half points, by seat."""


class _Duel:
    """One player's results against another, by games and by pairs."""

    def __init__(self) -> None:
        self._games = [0] * 3
        self._pairs = [0] * 5
        self._repeated = {"games": [0] * 3, "pairs": [0] * 5}
        self._waiting: dict[tuple[int, int, int], tuple[Result, int | None]] = {}
        self.repeats = Repeats()

    def add(self, result: Result, halves: int | None) -> None:
        """A void game has no `halves`, and voids its pair."""
        round_, board, leg, _ = result.fixture
        pair = round_, board, leg // 2
        if halves is not None:
            self._games[halves] += 1
        if pair not in self._waiting:
            self._waiting[pair] = result, halves
            return
        first, other = self._waiting.pop(pair)
        if other is None or halves is None:
            return
        self._pairs[halves + other] += 1
        if result.moves_hash and self.repeats.add(first, result):
            games, pairs = self._repeated.values()
            games[halves] += 1
            games[other] += 1
            pairs[halves + other] += 1

    @property
    def games(self) -> Tally:
        return Tally(tuple(self._games))

    @property
    def pairs(self) -> Tally:
        return Tally(tuple(self._pairs))

    def evidence(self, unit: str) -> Tally:
        """The `games` or the `pairs`, less those that deterministic play has only repeated."""
        tally = self.pairs if unit == "pairs" else self.games
        if not self.repeats.is_deterministic:
            return tally
        counts = list(map(sub, tally.counts, self._repeated[unit]))
        for _, halves in (
            self._waiting.values() if unit == "games" and self.repeats.left_out else ()
        ):
            if halves is not None:  # half of a pair that will most likely be a repeat too
                counts[halves] -= 1
        return Tally(tuple(counts))


class Standings:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.pairings: list[Pairing] = []
        self.boards: dict[tuple[int, int], PairingScore] = defaultdict(PairingScore)
        self.totals = [Totals() for _ in plan.players]
        """By seat, over all of its versions. Pairings are drawn from these."""
        self._apart: dict[Contestant, Totals] = defaultdict(Totals)
        self.against: dict[Meeting, list[int]] = defaultdict(lambda: [0, 0, 0])
        """One's wins, draws and losses against the other."""
        self.duels: dict[Meeting, _Duel] = defaultdict(_Duel)
        """From the side of the lower seat, which comes first."""
        self.latest: Meeting = Contestant(0), Contestant(1)
        """The newest versions of the first two players that have met."""
        self.colours: dict[str, float] = {}
        """The points that each has scored."""
        self._courses: set[bytes] = set()
        self.played = self.void = 0
        self.verdict: SprtDecision | None = None

    def add(self, result: Result) -> None:
        self.played += 1
        self.boards[result.fixture[:2]].played += 1
        sides = dict(zip(result.players, result.contestants, strict=True))
        halves: dict[Contestant, int] = {}
        if result.reason == VOID:
            self.void += 1
        else:
            drawn = len(sides) > 1 and result.winner is None
            halves = {side: 1 if drawn else 2 * (c == result.winner) for c, side in sides.items()}
            self._credit(result, halves)
            if result.culprit:
                for totals in self._totals_of(sides[result.culprit]):
                    totals.forfeits[result.reason] += 1
        self._courses.add(result.moves_hash)
        for colour, side in sides.items():
            self.colours[colour] = self.colours.get(colour, 0.0) + halves.get(side, 0) / 2
            self._totals_of(side)  # so that a version whose games are all void is listed too
        if len(sides) == 2:
            low, high = sorted(sides.values())
            self.duels[low, high].add(result, halves.get(low))
            if (low.seat, high.seat) == (0, 1):
                self.latest = max(self.latest, (low, high))

    @property
    def duel(self) -> _Duel:
        """That of the first two players. An SPRT begins afresh when a version changes."""
        return self.duels[self.latest]

    @property
    def contestants(self) -> dict[Contestant, Totals]:
        """Each version that has played, in the order of the seats; at least one for each seat."""
        waiting = set(range(len(self.totals))) - {side.seat for side in self._apart}
        return dict(
            sorted((self._apart | {Contestant(seat): Totals() for seat in waiting}).items())
        )

    @property
    def names(self) -> dict[Contestant, str]:
        """Those of the `contestants`, each with its versions where there are several."""
        sides = list(self.contestants)
        changed = {side.seat for side in sides if side.version > 1}
        have_rules_changed = any(side.rules > 1 for side in sides)
        names = {}
        for side in sides:
            marks = [f"version {side.version}"] if side.seat in changed else []
            marks += [f"rules {side.rules}"] if have_rules_changed else []
            name = self.plan.players[side.seat].name
            names[side] = f"{name} ({', '.join(marks)})" if marks else name
        return names

    @property
    def distinct(self) -> int:
        """How many games differ in their players, colours, start or moves."""
        return len(self._courses)

    def llr(self) -> float:
        return self.plan.sprt.llr(self.duel.evidence(self.plan.sprt_on)) if self.plan.sprt else 0.0

    def decide(self, openings: int = 1) -> None:
        """Put the results so far to the SPRT, if there is one and it is still open.

        It is given up once all of a book's `openings` have been played, and only repeats come.
        """
        if self.plan.sprt and not self.verdict:
            llr, duel = self.llr(), self.duel
            if (decision := self.plan.sprt.decision(llr)) != "continue":
                self.verdict = SprtDecision(decision, llr, self.played)
            elif duel.repeats.is_exhausted and self.played >= 2 * openings:
                self.verdict = SprtDecision(None, llr, self.played)

    def _totals_of(self, side: Contestant) -> tuple[Totals, Totals]:
        return self.totals[side.seat], self._apart[side]

    def _credit(self, result: Result, halves: dict[Contestant, int]) -> None:
        for side, scored in halves.items():
            for totals in self._totals_of(side):
                totals.draws += scored == 1
                totals.losses += scored == 0
                if scored == 2:
                    totals.wins += 1
                    totals.turns += result.plies
                    totals.seconds += result.seconds
            self.boards[result.fixture[:2]].halves[side.seat] += scored
            for other in halves.keys() - {side}:
                self.against[side, other][2 - scored] += 1
