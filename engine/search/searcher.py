"""The interface that a game's search implements, so that `builtin` can run it on the pool."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from turnwire.engine.search.time_manager import MOVES_LEFT
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import Decision, Info, Limit, Solution

if TYPE_CHECKING:
    from turnwire.engine.rules.game import Game
    from turnwire.engine.search.network.file import Network
    from turnwire.engine.support.signal import Signal

FULL_SKILL = 20


class Job(NamedTuple):
    """A request for one search. `signal` limits its time, and `limit` everything else."""

    game: Game
    """A private copy, which the search may change."""
    limit: Limit
    signal: Signal
    report: Callable[[Info], None] | None = None
    """Receives progress, and may be called from any thread. It is None if nobody listens."""
    interval: float = 0.25
    threads: int = 1
    seed: int = 0
    """On one thread, equal seeds, tables and node or depth limits give equal searches."""
    skill: int = FULL_SKILL
    """The playing strength, from 0, which a beginner can beat, to `FULL_SKILL`."""
    may_resign: bool = True
    network: Network | None = None
    """The network to search with. Only a searcher that `takes_network` is given one."""


class Searcher(ABC):
    """A search and its large tables. The pool lends it to one player and one thread at a time."""

    megabytes: ClassVar[int] = 64
    """The default size of the tables, which the `hash` option overrides."""
    takes_network: ClassVar[bool] = False

    @abstractmethod
    def __init__(self, megabytes: int) -> None:
        """Creates tables of at most this size. Memory should be touched only when it is needed."""

    @abstractmethod
    def clear(self) -> None:
        """Forgets everything, so that the next search is exactly that of a new searcher."""

    @abstractmethod
    def search(self, job: Job) -> Decision:
        """Chooses a move, releasing the GIL while it thinks. There is at least one legal move.

        It must return a move even if the signal has already expired. Unless `limit.endless` is set,
        it must end by itself even when the job has no limit that it can use.
        """

    def solve(self, job: Job) -> Solution:
        raise TurnwireError(Code.UNSUPPORTED, f"{job.game.name} has no solver")

    @classmethod
    def shipped_network(cls, game: Game) -> Path | None:
        """Returns the file of a network that was measured to be stronger than using none."""
        return None

    @classmethod
    def moves_left(cls, game: Game) -> float:
        """Returns how many more of its own moves the mover should spread its clock over."""
        return MOVES_LEFT
