"""The knockout format."""

from turnwire.clients.tournament.pairing.base import Format, Seats
from turnwire.clients.tournament.results import Pairing

TIE_BREAK_PAIRS = 2


class Knockout(Format):
    """The loser of each pairing is out. Players are seeded in the order given.

    A level pairing gets extra pairs of games, and if it stays level, the higher seed wins.
    """

    name = "knockout"
    ranked_by = "by the round reached, and then by rating"

    @property
    def _pairing_count(self) -> int:
        return len(self._seats) - 1

    def rank_key(self, seat: int) -> tuple[float, ...]:
        """Returns the round that a player has reached, plus one if it has won its pairing there."""
        own = [pairing for pairing in self.standings.pairings if seat in pairing.seats]
        return (own[-1].round + (self.winner(own[-1]) == seat) if own else 0,)

    def winner(self, pairing: Pairing) -> int | None:
        """Returns the seat that goes through, or None while the pairing has games left."""
        board = self.standings.boards[pairing[:2]]
        if not self._is_bye(pairing) and board.played < self._length(pairing):
            return None
        return max(pairing.seats, key=lambda seat: (board.halves[seat], -seat))

    def _length(self, pairing: Pairing) -> int:
        board = self.standings.boards[pairing[:2]]
        if pairing.round < self.round:
            return board.played  # Raising `games` must not change an earlier round's winner.
        extra = board.played - self._plan.games
        if extra < 0:
            return self._plan.games
        level = len({board.halves[seat] for seat in pairing.seats}) == 1
        return board.played + (extra % 2 or 2 * (level and extra < 2 * TIE_BREAK_PAIRS))

    def _pair(self) -> list[Seats]:
        if self.round:
            last = (pairing for pairing in self.standings.pairings if pairing.round == self.round)
            bracket = [self.winner(pairing) or 0 for pairing in last]
        else:
            bracket = [0]
            while len(bracket) < len(self._seats):
                bracket = [seat for top in bracket for seat in (top, 2 * len(bracket) - 1 - top)]
        ties = zip(bracket[::2], bracket[1::2], strict=True)
        return [tuple(sorted(seat for seat in tie if seat in self._seats)) for tie in ties]
