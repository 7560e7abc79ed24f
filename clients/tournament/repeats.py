"""Detects pairs of games that only repeat earlier ones, and so are no new evidence."""

from dataclasses import dataclass, field

from turnwire.clients.tournament.results import Result

_MOST_VARIED = 0.05
"""The share of replayed openings that may go differently by accident in deterministic play."""
_LONGEST_STREAK = 12


@dataclass
class RepeatDetector:
    """Compares each pair of games between two players with their last pair from that opening.

    Players who vary their moves will soon play an opening differently, however small the game, and
    from then on all of their pairs count. Until then, repeats are left out of the statistics.
    """

    _repeated: list[int] = field(default_factory=list)
    """The numbers of the games that were repeats."""
    _streak: int = 0
    _varied: int = 0
    _last_pairs: dict[int, int] = field(default_factory=dict)
    """The hash of the last pair from each opening, by the hash of the opening."""

    def add(self, *pair: Result) -> bool:
        """Records a pair of games, and returns whether it is a repeat."""
        opening = hash(pair[0].opening)
        games = hash(frozenset((game.moves_hash, game.winner) for game in pair))
        last, self._last_pairs[opening] = self._last_pairs.get(opening), games
        is_repeat = last == games
        self._streak = self._streak + 1 if is_repeat else 0
        self._repeated += [game.number for game in pair if is_repeat]
        self._varied += last is not None and not is_repeat
        return is_repeat

    @property
    def is_deterministic(self) -> bool:
        return self._varied <= _MOST_VARIED * (self._varied + len(self._repeated) / 2)

    @property
    def left_out(self) -> list[int]:
        """The numbers of the games that the statistics leave out."""
        return self._repeated if self.is_deterministic else []

    @property
    def is_exhausted(self) -> bool:
        """Whether so many pairs in a row were repeats that no new game can be expected."""
        return self.is_deterministic and self._streak >= _LONGEST_STREAK
