"""Telling pairs of games that are new evidence from those that are the same games again."""

from dataclasses import dataclass, field

from turnwire.clients.tournament.results import Result

_MOST_VARIED = 0.05
"""The share of replayed openings that may go another way, as by a hiccup, in deterministic play."""
_LONGEST_RUN = 12


@dataclass
class Repeats:
    """How two players' pairs went, when an opening came round again.

    Players who may choose will soon take another course from the same opening, however small the
    game, and from then on all of their pairs count. Until then, a repeat is held back.
    """

    _repeated: list[int] = field(default_factory=list)
    """The numbers of their games."""
    _run: int = 0
    _varied: int = 0
    _courses: dict[int, int] = field(default_factory=dict)
    """The last from each opening. Both are hashes."""

    def add(self, *pair: Result) -> bool:
        """Whether this pair is a repeat."""
        opening = hash(pair[0].opening)
        course = hash(frozenset((game.moves_hash, game.winner) for game in pair))
        last, self._courses[opening] = self._courses.get(opening), course
        is_repeat = last == course
        self._run = self._run + 1 if is_repeat else 0
        self._repeated += [game.number for game in pair if is_repeat]
        self._varied += last is not None and not is_repeat
        return is_repeat

    @property
    def is_deterministic(self) -> bool:
        return self._varied <= _MOST_VARIED * (self._varied + len(self._repeated) / 2)

    @property
    def left_out(self) -> list[int]:
        """The numbers of the games that are no evidence."""
        return self._repeated if self.is_deterministic else []

    @property
    def is_exhausted(self) -> bool:
        """Whether there has been nothing but repeats for so long that nothing else will come."""
        return self.is_deterministic and self._run >= _LONGEST_RUN
