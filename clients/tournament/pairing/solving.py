"""The format for puzzles."""

from turnwire.clients.tournament.pairing.base import Seats, SingleRound
from turnwire.clients.tournament.results import Pairing


class Solving(SingleRound):
    """Every solver tries every level of a one-player ruleset."""

    name = "solving"
    ranked_by = "by levels solved, then by the fewest turns in those, and then by time"

    @property
    def _pairing_count(self) -> int:
        return len(self._seats)

    def _pair(self) -> list[Seats]:
        return [(seat,) for seat in self._seats]

    def _is_bye(self, pairing: Pairing) -> bool:
        return False

    def rank_key(self, seat: int) -> tuple[float, ...]:
        totals = self.standings.totals[seat]
        return totals.wins, -totals.turns, -totals.seconds
