"""Modern janggi's ban on going back and forth."""

from itertools import pairwise

from turnwire.engine.games.fairy.compiled.history import HistoryRules, Positions
from turnwire.engine.games.fairy.core.board import Verdict
from turnwire.engine.games.fairy.kernels.position import LegalMoves
from turnwire.engine.games.fairy.kernels.spelling import SQUARES
from turnwire.engine.games.fairy.notation import read_move
from turnwire.engine.rules.game import Game

_SHUFFLES = 4
"""A player loses on making so many moves in a row between the same two points."""


class ModernJanggiHistory(HistoryRules):
    @classmethod
    def suits(cls, rules: type[Game]) -> bool:
        return rules.name == "fairy:janggimodern"

    def own_ending(self, positions: Positions, moves: LegalMoves) -> Verdict | None:
        """Finds the banned move. Moves out of check are exempt, as are the general and guards.

        The piece must also have made the move before those, and a pass before the last one is
        overlooked.
        """
        quiet = min(positions[-1].clock, len(positions) - 1)
        if quiet < 2 * _SHUFFLES:
            return None
        backs = list(range(0, 2 * _SHUFFLES + 1, 2))
        if read_move(positions[-3].last_move).is_pass:
            backs = [0, *range(4, 2 * _SHUFFLES + 3, 2)]
        if backs[-1] > quiet or not positions[-1 - backs[-1]].last_move:
            return None
        *shuffles, arrival = (read_move(positions[-1 - back].last_move) for back in backs)
        if shuffles[0].is_pass or any(a[1:3] != b[2:0:-1] for a, b in pairwise(shuffles)):
            return None
        if arrival.target != shuffles[-1].origin or positions[-1 - backs[-1]].captured:
            return None
        if any(positions[-2 - back].in_check for back in range(0, min(backs[-1] + 1, quiet), 2)):
            return None
        mover = self.book.texts[positions[-1].setup().pieces[SQUARES[shuffles[0].target]]]
        return None if mover in "KkAa" else (1, "repetition")
