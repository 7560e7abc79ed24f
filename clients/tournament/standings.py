"""The running totals of an event. They keep only a few numbers for each game."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from operator import sub
from typing import NamedTuple

from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tournament.repeats import RepeatDetector
from turnwire.clients.tournament.results import VOID_REASON, Contestant, Pairing, Result
from turnwire.engine.ratings import Tally

Meeting = tuple[Contestant, Contestant]


class SprtDecision(NamedTuple):
    """An SPRT's decision, which later games do not change."""

    decision: str | None
    """"H0" or "H1", or None if the test was given up because the games only repeated."""
    llr: float
    games: int


@dataclass
class Totals:
    """One player's results."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    forfeits: Counter[str] = field(default_factory=Counter)
    """The games that the player forfeited, by reason."""
    turns: int = 0
    """The plies in the games that the player won. `seconds` covers the same games."""
    seconds: float = 0.0

    def add(self, result: Result, colour: str, halves: int) -> None:
        """Counts a game in which the player had this colour, and scored so many half points."""
        if halves == 2:
            self.wins += 1
            self.turns += result.plies
            self.seconds += result.seconds
        elif halves == 1:
            self.draws += 1
        else:
            self.losses += 1
        if result.culprit == colour:
            self.forfeits[result.reason] += 1

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2


@dataclass
class PairingScore:
    """The score of one pairing."""

    played: int = 0
    """The number of games, including void ones."""
    halves: Counter[int] = field(default_factory=Counter)
    """Half points, by seat."""


@dataclass
class MachineTotals:
    """The games that one machine has played."""

    numbers: "array[int]" = field(default_factory=lambda: array("q"))
    forfeits: Counter[str] = field(default_factory=Counter)
    """The games that either player forfeited, by reason."""
    scales: set[float] = field(default_factory=set)
    """The factors by which its clocks were scaled."""

    @property
    def games(self) -> int:
        return len(self.numbers)


class HeadToHead:
    """One player's results against another, by games and by pairs."""

    def __init__(self) -> None:
        self.games = [0] * 3
        """How many games the player lost, drew and won."""
        self.pairs = [0] * 5
        """How many pairs it scored 0, 1, 2, 3 and 4 half points in."""
        self.pairs_by_machine: dict[str, list[int]] = defaultdict(lambda: [0] * 5)
        """The same counts, of the pairs whose games were both played on one machine."""
        self._repeated = {"games": [0] * 3, "pairs": [0] * 5}
        self._half_pairs: dict[tuple[int, int, int], tuple[Result, int | None]] = {}
        self.repeats = RepeatDetector()

    def add(self, result: Result, halves: int | None) -> None:
        """Counts a game in which the player scored `halves`. None voids the game and its pair."""
        pair = result.fixture.pair
        if halves is not None:
            self.games[halves] += 1
        if pair not in self._half_pairs:
            self._half_pairs[pair] = result, halves
            return
        first, other = self._half_pairs.pop(pair)
        if other is None or halves is None:
            return
        self.pairs[halves + other] += 1
        if first.machine == result.machine:
            self.pairs_by_machine[result.machine][halves + other] += 1
        if result.moves_hash and self.repeats.add(first, result):
            games, pairs = self._repeated.values()
            games[halves] += 1
            games[other] += 1
            pairs[halves + other] += 1

    def evidence(self, unit: str) -> Tally:
        """Returns the tally of `games` or `pairs`, without the repeats of deterministic play."""
        counts = self.pairs if unit == "pairs" else self.games
        if not self.repeats.is_deterministic:
            return Tally(tuple(counts))
        counts = list(map(sub, counts, self._repeated[unit]))
        if unit == "games" and self.repeats.left_out:
            # An unfinished pair will most likely be a repeat too.
            for _, halves in self._half_pairs.values():
                if halves is not None:
                    counts[halves] -= 1
        return Tally(tuple(counts))


class Standings:
    """The pairings of an event, and the totals of the results that have been added."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.pairings: list[Pairing] = []
        self.boards: dict[tuple[int, int], PairingScore] = defaultdict(PairingScore)
        self.totals = [Totals() for _ in plan.players]
        """Each seat's totals over all of its versions. Pairings are drawn from these."""
        self._by_version: dict[Contestant, Totals] = defaultdict(Totals)
        self.against: dict[Meeting, list[int]] = defaultdict(lambda: [0, 0, 0])
        """The wins, draws and losses of the first contestant against the second."""
        self.head_to_heads: dict[Meeting, HeadToHead] = defaultdict(HeadToHead)
        """The results of each meeting, from the side of the lower seat, which comes first."""
        self.latest_meeting: Meeting = Contestant(0), Contestant(1)
        """The newest versions of the first two players that have met."""
        self.colours: dict[str, float] = {}
        """The points that each colour has scored."""
        self.machines: dict[str, MachineTotals] = defaultdict(MachineTotals)
        self._game_hashes: set[bytes] = set()
        self.endings: Counter[str] = Counter()
        """How many games have ended for each reason."""
        self.played = self.void = 0
        self.incidents = 0
        """How many games were void, forfeited or disputed."""
        self.verdict: SprtDecision | None = None

    def add(self, result: Result) -> None:
        self.played += 1
        self.endings[result.reason] += 1
        self._game_hashes.add(result.moves_hash)
        self._credit_machine(result)
        board, sides = self.boards[result.fixture[:2]], result.contestants
        board.played += 1
        is_void, is_drawn = result.reason == VOID_REASON, len(sides) > 1 and result.winner is None
        self.void += is_void
        self.incidents += bool(is_void or result.culprit or result.dispute)
        scores: list[int | None] = []
        for colour, side in zip(result.players, sides, strict=True):
            halves = 0 if is_void else 1 if is_drawn else 2 * (colour == result.winner)
            scores.append(None if is_void else halves)
            self.colours[colour] = self.colours.get(colour, 0.0) + halves / 2
            own = self._by_version[side]  # This lists a version even if all its games are void.
            if not is_void:
                board.halves[side.seat] += halves
                own.add(result, colour, halves)
                self.totals[side.seat].add(result, colour, halves)
        if len(sides) == 2:
            low = int(sides[1] < sides[0])
            self._add_meeting(result, sides[low], sides[1 - low], scores[low])

    @property
    def match(self) -> HeadToHead:
        """The results of the `latest_meeting`. An SPRT starts again when a version changes."""
        return self.head_to_heads[self.latest_meeting]

    @property
    def contestants(self) -> dict[Contestant, Totals]:
        """The totals of each version that has played, by seat. Every seat has at least one."""
        unplayed = set(range(len(self.totals))) - {side.seat for side in self._by_version}
        totals = self._by_version | {Contestant(seat): Totals() for seat in unplayed}
        return dict(sorted(totals.items()))

    @property
    def names(self) -> dict[Contestant, str]:
        """The name of each contestant, which includes its version if it has had several."""
        return name_contestants(self.plan, self.contestants)

    @property
    def distinct(self) -> int:
        """How many games differ in their players, colours, start or moves."""
        return len(self._game_hashes)

    @property
    def left_out(self) -> list[int]:
        """The numbers of the games that the statistics leave out, as deterministic repeats."""
        return [n for results in self.head_to_heads.values() for n in results.repeats.left_out]

    def llr(self) -> float:
        return self.plan.sprt.llr(self.match.evidence(self.plan.sprt_on)) if self.plan.sprt else 0.0

    def decide(self, openings: int = 1) -> None:
        """Runs the SPRT on the results so far, if there is one and it is undecided.

        The test is given up if all of the book's `openings` have been played and games only repeat.
        """
        if self.plan.sprt and not self.verdict:
            llr, match = self.llr(), self.match
            if (decision := self.plan.sprt.decision(llr)) != "continue":
                self.verdict = SprtDecision(decision, llr, self.played)
            elif match.repeats.is_exhausted and self.played >= 2 * openings:
                self.verdict = SprtDecision(None, llr, self.played)

    def _add_meeting(
        self, result: Result, low: Contestant, high: Contestant, halves: int | None
    ) -> None:
        """Counts a game in which the lower seat scored `halves`, or None if the game was void."""
        self.head_to_heads[low, high].add(result, halves)
        if halves is not None:
            self.against[low, high][2 - halves] += 1
            self.against[high, low][halves] += 1
        if low.seat == 0 and high.seat == 1:
            self.latest_meeting = max(self.latest_meeting, (low, high))

    def _credit_machine(self, result: Result) -> None:
        totals = self.machines[result.machine]
        totals.numbers.append(result.number)
        totals.scales.add(result.scale)
        if result.culprit:
            totals.forfeits[result.reason] += 1


def name_contestants(plan: Plan, sides: Collection[Contestant]) -> dict[Contestant, str]:
    changed = {side.seat for side in sides if side.version > 1}
    have_rules_changed = any(side.rules > 1 for side in sides)
    names = {}
    for side in sides:
        marks = [f"version {side.version}"] if side.seat in changed else []
        marks += [f"rules {side.rules}"] if have_rules_changed else []
        name = plan.players[side.seat].name
        names[side] = f"{name} ({', '.join(marks)})" if marks else name
    return names
