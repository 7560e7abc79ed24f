"""The positions of a game, and the part of its history that the library needs to judge the last."""

from dataclasses import dataclass
from typing import NamedTuple, Self

LONG_MEMORY = 400
"""More plies than a series of checks or a count of moves can last."""
_RECENT = 14
"""Enough plies for janggi's ban on repeating a move, which needs no position to recur."""
BEFORE_A_CYCLE = 3
"""Whether a move chases a piece depends on the position before it."""
_FIFTY_MOVES = 100


class KnownMoves(NamedTuple):
    legal: list[str]
    forbidden: dict[str, str]
    """The moves that only the library allows, each with the rule against it."""


@dataclass(slots=True)
class KnownPosition:
    """A position and its cached facts, which the copies of a game share."""

    fen: str
    move: str = ""
    """The move that led here, as the library writes it."""
    quiet: int = 0
    """The plies since a piece was last taken, dropped or changed."""
    lacking: list[bool] | None = None
    """The library's opinion of each side's material, which a quiet move does not change."""
    moves: KnownMoves | None = None

    @property
    def key(self) -> str:
        """The pieces and the side to move."""
        return self.fen[: self.fen.index(" ") + 2]

    @property
    def clock(self) -> int:
        return int(self.fen.split()[-2])

    @property
    def is_counting(self) -> bool:
        """Whether makruk's count runs. Its limit and its plies then replace two fields of a FEN."""
        return self.fen.split()[3].isdigit()

    @property
    def material(self) -> list[str]:
        return sorted(filter(str.isalpha, self.fen.split()[0].partition("[")[0]))


class PositionLine:
    def __init__(self, start: str) -> None:
        self.last = KnownPosition(start)
        self._positions = [self.last]
        self._first_seen = {self.last.key: 0}

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.last, twin._positions = self.last, self._positions.copy()
        twin._first_seen = self._first_seen.copy()
        return twin

    def push(self, move: str, fen: str) -> None:
        before, self.last = self.last, KnownPosition(fen, move)
        if self.last.material == before.material:
            self.last.quiet, self.last.lacking = before.quiet + 1, before.lacking
        self._first_seen.setdefault(self.last.key, len(self._positions))
        self._positions.append(self.last)

    def pop(self) -> None:
        if not self.recurs_after:
            del self._first_seen[self.last.key]
        self._positions.pop()
        self.last = self._positions[-1]

    @property
    def recurs_after(self) -> int:
        """The plies since the last position first stood, or 0 if it is new."""
        return len(self._positions) - 1 - self._first_seen[self.last.key]

    def since(self, plies: int) -> tuple[str, list[str]]:
        """Returns the FEN of so many plies ago, or of the start, and the moves from there."""
        first, *rest = self._positions[-1 - plies :]
        return first.fen, [position.move for position in rest]

    def claimable_history(self) -> tuple[str, list[str]]:
        """Returns as much of the game as a repetition or a count of moves can depend on.

        Xiangqi's limit depends on the checks within it. During makruk's count, a FEN does not
        have the clock of the fifty-move rule.
        """
        last = self.last
        counted = last.quiet if last.is_counting else last.clock
        cycle = self.recurs_after + BEFORE_A_CYCLE
        limit = min(counted, LONG_MEMORY) if counted >= _FIFTY_MOVES else 0
        return self.since(max(_RECENT, cycle, limit))
