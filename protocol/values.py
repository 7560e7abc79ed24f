"""The small values that every dialect, engine and client shares. Times are in seconds.

Read their fields by name and never unpack them, so that each can gain a field at its end.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple

PASS = "pass"
RESIGN = "resign"
WIN = "win"
"""What a player answers in place of a move to declare a win, where the rules allow that."""


class Outcome(NamedTuple):
    """How a game ended."""

    winner: str | None
    """A player of the ruleset, or None for a draw."""
    reason: str
    """One word, such as `score`, `checkmate` or `repetition`."""


class Clock(NamedTuple):
    """One player's time, as it stands before a move."""

    remaining: float
    increment: float = 0.0
    moves: int = 0
    """The moves to make before `remaining` is refilled, or 0 if it must last the whole game."""
    period: float = 0.0
    """The overtime that follows `remaining`: this many seconds for every `period_moves` moves."""
    period_moves: int = 1
    periods: int = 1
    """How many overtime periods may run out before the game is lost."""


class Limit(NamedTuple):
    """The bounds of a search. The first to be reached ends it. With none, the engine chooses."""

    time: float | None = None
    nodes: int | None = None
    depth: int | None = None
    clocks: Mapping[str, Clock] = MappingProxyType({})
    """The clocks, by player. The mover's clock bounds the search."""
    endless: bool = False
    """Whether to analyse until stopped. The search may still end if there is no more to learn."""
    lines: int = 1
    """How many candidate moves get an exact value (MultiPV)."""
    only: tuple[str, ...] = ()
    """If not empty, the legal moves to choose among."""
    cleanup: bool = False
    """Whether to capture every dead stone before passing."""
    ownership: bool = False
    """Whether to report who will own each cell, if the search can tell."""
    policy: bool = False
    """Whether to report the prior of every move, if the search has a network."""

    def binds(self, player: str) -> bool:
        """Returns whether anything bounds this player's move."""
        return player in self.clocks or (self.time, self.nodes, self.depth) != (None, None, None)


class Line(NamedTuple):
    """A candidate move and the play expected after it. Values are from the mover's side."""

    moves: tuple[str, ...]
    score: int | None = None
    """The advantage, in hundredths of a pawn or of a point."""
    mate: int | None = None
    """The moves (not plies) to a forced win. It is negative for a loss."""
    winrate: float | None = None
    """The expected result, from 0 to 1."""
    visits: int | None = None
    prior: float | None = None
    """The chance that a network's policy gives the move, before any search."""
    drawrate: float | None = None
    """The chance of a draw, where the engine estimates it. Half of it is part of `winrate`."""


class Info(NamedTuple):
    """The state of a search. For MCTS a node is a playout, or a network's evaluation."""

    nodes: int = 0
    seconds: float = 0.0
    depth: int | None = None
    seldepth: int | None = None
    lines: tuple[Line, ...] = ()
    """The candidate moves, best first."""
    ownership: tuple[float, ...] = ()
    """For each cell in reading order, from 1 if it will be the mover's to -1 if the opponent's."""
    policy: tuple[tuple[str, float], ...] = ()
    """Each move that the search considers, tried or not, with its prior."""


class Decision(NamedTuple):
    """The move that an engine chose, and the search that chose it."""

    move: str
    """A legal move, spelt as `legal` spells it, or `resign`, or a true `win`."""
    info: Info = Info()


class Solution(NamedTuple):
    """The result of trying to solve a puzzle."""

    status: Literal["optimal", "solved", "unsolvable", "unknown"]
    """`optimal` and `unsolvable` are proved, while `solved` may not be the shortest solution."""
    moves: tuple[str, ...] = ()
    info: Info = Info()
