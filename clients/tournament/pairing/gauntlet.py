"""The gauntlet format."""

from turnwire.clients.tournament.pairing.base import Seats, SingleRound


class Gauntlet(SingleRound):
    """The first player meets each of the others."""

    name = "gauntlet"
    ranked_by = "by rating, since the first player has more games than the others"

    @property
    def _pairing_count(self) -> int:
        return len(self._seats) - 1

    def _pair(self) -> list[Seats]:
        return [(0, other) if other % 2 else (other, 0) for other in self._seats[1:]]

    def rank_key(self, seat: int) -> tuple[float, ...]:
        return ()
