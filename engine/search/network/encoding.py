# cython: annotation_typing=False
"""The interface through which a game describes its positions to a network."""

from typing import Any, NamedTuple

import cython
import numpy as np
from numpy.typing import NDArray

from turnwire.engine.search.network.layout import Layout

if not cython.compiled:
    from turnwire.engine.search.network.leaves import Choice, ChoicePointer
    from turnwire.engine.search.nodes import blend
    from turnwire.engine.search.simulation import Simulation
    from turnwire.engine.support.intrinsics.libc import memset


CHOICE = np.dtype(
    [(name, np.int32) for name in ("move", "family", "first", "second", "more")]
    + [("logit", np.float32), ("prior", np.float32)]
)
"""The numpy type of the `Choice` struct."""


class Description(NamedTuple):
    cells: bytearray
    choices: NDArray[np.void]
    banked: float


class Encoding:
    """Encodes a simulation's current position, whose moves must already be listed."""

    def __init__(self, simulation: Simulation, layout: Layout) -> None:
        self.simulation, self.layout = simulation, layout
        self.area, self.planes, self.move_slots = layout.area, layout.planes, layout.moves
        self.score_weight = 0.0
        """The share of a reward that depends on the lead rather than on who wins."""
        self.scale = 1.0
        """The number of points that counts as a clear lead."""

    # A game overrides these.

    def observe(self, cells: Any) -> int:
        """Writes the position's input planes to `cells`, which starts as zeros."""
        raise NotImplementedError

    def locate(self, choices: Any, count: int) -> int:
        """Sets the slots and the family of each move of the position just observed."""
        raise NotImplementedError

    def unbundle(self, move: int, index: int) -> int:
        """Returns one of the moves of a bundle.

        Below the root, a game may list similar moves as one, to save work on the unlikely ones.
        """
        return move

    def banked(self) -> float:
        """Returns the part of player 0's lead that needs no prediction, such as the komi."""
        return 0

    # The search calls these.

    def read(self, cells: Any, choices: Any) -> int:
        """Writes the network's input, and a `Choice` for each move that is listed."""
        memset(cells, 0, self.area * self.planes)
        memset(choices, 0, self.simulation.move_count * cython.sizeof(Choice))
        self.observe(cells)
        for index in range(self.simulation.move_count):
            choices[index].move = self.simulation.moves[index].move
        return self.locate(choices, self.simulation.move_count)

    def reward(self, won: float, lead: float) -> float:
        return blend(won, lead, self.score_weight, self.scale)

    def describe(self) -> Description:
        """Returns the encoding of the root position."""
        self.simulation.rewind()
        count = self.simulation.generate(True)
        cells = bytearray(self.area * self.planes)
        choices = bytearray(count * cython.sizeof(Choice))
        self.read(cells, cython.cast(ChoicePointer, cython.cast(cython.p_char, choices)))
        return Description(cells, np.frombuffer(choices, CHOICE), self.banked())
