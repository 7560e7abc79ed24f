"""The round-robin format."""

from turnwire.clients.tournament.pairing.base import Seats, SingleRound


class RoundRobin(SingleRound):
    """Every player meets every other."""

    name = "round-robin"

    @property
    def _pairing_count(self) -> int:
        return len(self._seats) * (len(self._seats) - 1) // 2

    def _pair(self) -> list[Seats]:
        """Orders the pairings by the circle method, so that all players advance together."""
        circle = len(self._seats) - 1 + len(self._seats) % 2
        pairs = [(a, b) for b in self._seats for a in range(b)]
        pairs.sort(key=lambda pair: (2 * pair[0] if pair[1] == circle else sum(pair)) % circle)
        return [(a, b) if (a + b) % 2 else (b, a) for a, b in pairs]  # This balances the colours.
