"""The shapes of a network's input and output."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

NO_SLOT, LEAD, SHARPNESS, BUTTONS = range(4)
"""The first slots of an output. `NO_SLOT` always holds 0."""
ON = 255
"""The byte of an input that stands for 1."""
ALL_SYMMETRIES = tuple(range(8))
"""Bit 0 mirrors the columns, bit 1 the rows, and bit 2 exchanges rows for columns."""


class Layout(NamedTuple):
    """The dimensions of one encoding on one board.

    An input has `planes` bytes for each cell, in reading order, from the mover's point of view.

    An output is a row of slots. First come the mover's future lead in points, and the sharpness,
    which multiplies the whole lead to give the logit of a win. Each button (a move with no cell)
    then has a slot. Planes of cells follow, ownership first. A move's logit is the sum of two
    slots.
    """

    encoding: str
    """The encoding's name, which must change whenever the meaning of a plane or a slot does."""
    rows: int
    columns: int
    planes: int
    """The number of input planes, which is a multiple of 8."""
    move_planes: int
    buttons: int
    symmetries: tuple[int, ...] = (0,)

    @property
    def area(self) -> int:
        return self.rows * self.columns

    @property
    def ownership(self) -> int:
        """The first slot of the ownership plane."""
        return BUTTONS + self.buttons

    @property
    def moves(self) -> int:
        """The first slot of the move planes."""
        return self.ownership + self.area

    @property
    def slots(self) -> int:
        return self.moves + self.move_planes * self.area


@lru_cache(32)
def turned_slots(layout: Layout) -> NDArray[np.int32]:
    """Returns the image of each slot under each symmetry that fits the board."""
    tables = []
    for symmetry in layout.symmetries:
        if symmetry & 4 and layout.rows != layout.columns:
            continue
        planes = np.arange(layout.ownership, layout.slots).reshape(-1, layout.rows, layout.columns)
        planes = planes[:, :: -1 if symmetry & 2 else 1, :: -1 if symmetry & 1 else 1]
        planes = planes.swapaxes(1, 2) if symmetry & 4 else planes
        tables.append(np.concatenate([np.arange(layout.ownership), planes.ravel()]))
    return np.array(tables, np.int32)


def turned_cells(layout: Layout) -> NDArray[np.int32]:
    """Returns the image of each cell under each symmetry that fits the board."""
    return turned_slots(layout)[:, layout.ownership : layout.moves] - np.int32(layout.ownership)
