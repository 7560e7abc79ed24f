"""What grows a Monte Carlo tree: `Rave` with playouts, or `Puct` with a network."""

from typing import Protocol

from turnwire.engine.search.simulation import Simulation
from turnwire.engine.search.tree import Standing
from turnwire.engine.support.signal import Signal

Path = list[tuple[int, int]]
"""The (player, move) pairs that lead from the tree's previous root to the new root."""


class Grower(Protocol):
    """One thread's part in the search: `Rave` with playouts, or `Puct` with a network."""

    simulation: Simulation

    def plant(self, moves: list[int], path: Path | None) -> object:
        """Sets the root moves, reusing the subtree at `path`. `Tree.compact` must follow."""

    def run(self, signal: Signal, pause: Signal) -> None:
        """Searches until a signal expires, the budget is spent or the tree is full."""

    def standings(self) -> list[Standing]: ...
