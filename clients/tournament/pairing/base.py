"""The base class of the formats."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from turnwire.clients.tournament.results import Fixture, Pairing
from turnwire.clients.tournament.standings import Standings

Seats = tuple[int, ...]


class Format(ABC):
    """Decides who plays whom. A format reads the standings, and keeps no state of its own."""

    name: ClassVar[str]
    ranked_by: ClassVar[str] = "by points, and then by rating"
    """What `rank_key` compares, in words for the report."""

    def __init__(self, standings: Standings) -> None:
        self.standings = standings
        self._plan = standings.plan
        self._seats = list(range(len(self._plan.players)))

    @property
    @abstractmethod
    def _pairing_count(self) -> int:
        """How many pairings the whole event has, not counting byes."""

    @abstractmethod
    def _pair(self) -> list[Seats]:
        """Returns the pairings of the next round. The last round is complete."""

    def rank_key(self, seat: int) -> tuple[float, ...]:
        """Returns the figures that rank a player, highest first. Ratings break any tie."""
        return (self.points(seat),)

    def points(self, seat: int) -> float:
        return self.standings.totals[seat].points

    @property
    def round(self) -> int:
        """The number of the last round that has been drawn."""
        return self.standings.pairings[-1].round if self.standings.pairings else 0

    @property
    def planned(self) -> int:
        """The number of games in the whole event, as far as it is known."""
        lengths = self._lengths()
        return sum(lengths.values()) + (self._pairing_count - len(lengths)) * self._plan.games

    @property
    def left(self) -> int:
        return 0 if self.finished else self.planned - self.standings.played

    @property
    def finished(self) -> bool:
        return bool(self.standings.verdict) or self.standings.played >= self.planned

    def draw(self) -> list[Pairing]:
        """Returns the next round's pairings, or none while a drawn round has games left."""
        if self.standings.played < sum(self._lengths().values()):
            return []
        return [Pairing(self.round + 1, *entry) for entry in enumerate(self._pair(), 1)]

    def fixtures(self) -> Iterator[Fixture]:
        """Yields every game of the drawn rounds, played or not. Added games come at the end."""
        lengths = self._lengths()
        for leg in range(max(lengths.values(), default=0)):
            for (round_, board, seats), length in lengths.items():
                if leg < length:
                    yield Fixture(round_, board, leg, seats[::-1] if leg % 2 else seats)

    def _lengths(self) -> dict[Pairing, int]:
        contested = (pairing for pairing in self.standings.pairings if not self._is_bye(pairing))
        return {pairing: self._length(pairing) for pairing in contested}

    def _length(self, pairing: Pairing) -> int:
        """Returns the number of games in a pairing."""
        return self._plan.games

    def _is_bye(self, pairing: Pairing) -> bool:
        return len(pairing.seats) == 1
