# cython: annotation_typing=False
"""Adapts an encoder written in plain Python to the network search. Each step takes the GIL."""

from typing import Any, Protocol

import cython

from turnwire.engine.rules.game import Game
from turnwire.engine.search.network.layout import Layout

if not cython.compiled:
    from turnwire.engine.search.network.encoding import Encoding
    from turnwire.engine.support.intrinsics.libc import memcpy


class PositionEncoder(Protocol):
    layout: Layout

    def describe(self, game: Game) -> tuple[bytearray, dict[str, tuple[int, int]]]:
        """Returns a position's input, and the two output slots of each of its moves."""


class PlainEncoding(Encoding):
    def __init__(self, simulation: Any, encoder: PositionEncoder) -> None:
        """Wraps `simulation`, which must have the `game` and `names` of a `PlainSimulation`."""
        super().__init__(simulation, encoder.layout)
        self.source, self.encoder, self.slot_count = simulation, encoder, encoder.layout.slots

    def observe(self, cells: Any) -> int:
        with cython.gil:
            return self._describe(cells)

    def locate(self, choices: Any, count: int) -> int:
        with cython.gil:
            return self._look_up(choices, count)

    def _describe(self, cells: Any) -> int:
        seen, self.slots = self.encoder.describe(self.source.game)
        if len(seen) != self.area * self.planes:
            raise ValueError(f"an input of {len(seen)} bytes does not fit its layout")
        memcpy(cells, cython.cast(cython.p_char, seen), len(seen))
        return 0

    def _look_up(self, choices: Any, count: int) -> int:
        moves = self.source.names.moves
        for index in range(count):
            choice = choices + index
            choice.first, choice.second = self.slots.get(moves[choice.move], (0, 0))
            if not (0 <= choice.first < self.slot_count and 0 <= choice.second < self.slot_count):
                raise ValueError("a move's slots do not fit its layout")
        return 0
