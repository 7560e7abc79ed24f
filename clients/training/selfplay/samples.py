"""The positions that the network learns from, as arrays, and the batches drawn from them."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from turnwire.clients.training.common.files import Array, pack_arrays, unpack_arrays
from turnwire.engine.search.network.layout import Layout, turned_cells, turned_slots


class TrainingBatch(NamedTuple):
    """Samples for one step of the learner. Every position is padded to the same number of moves."""

    cells: Array
    won: Array
    lead: Array
    banked: Array
    ownership: Array
    slots: Array
    policy: Array
    is_move: Array
    """False where a move is only padding."""


class Samples(NamedTuple):
    """Positions and their targets, from the mover's side. The field names are stored in files.

    `slots` and `policy` have a row for each move of each position. The other arrays have a row
    for each position.
    """

    cells: Array
    """The network's input."""
    won: Array
    """The target for the chance of winning."""
    lead: Array
    """The target for the final lead, which includes the points in `banked`."""
    banked: Array
    """The part of the lead that is already certain, such as komi."""
    ownership: Array
    """Each cell's final owner: 1 for the mover, -1 for the opponent, and 0 for neither."""
    moves: Array
    """The number of moves."""
    slots: Array
    """The two outputs of the network whose sum is the move's logit."""
    policy: Array
    """The target for the move's probability."""

    @property
    def size(self) -> int:
        return len(self.won)

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def latest(self, positions: int) -> Self:
        first = max(self.size - positions, 0)
        first_move = self.moves[:first].sum()
        return type(self)(*(a[first:] for a in self[:-2]), *(a[first_move:] for a in self[-2:]))

    def pack(self) -> bytes:
        return pack_arrays(self._asdict(), compress=True)

    @classmethod
    def unpack(cls, data: bytes) -> Self:
        return cls(**unpack_arrays(data))


class BatchSampler:
    """Draws random batches, turning each position by one of the board's symmetries."""

    def __init__(self, samples: Samples, layout: Layout, seed: int) -> None:
        self._samples, self._layout = samples, layout
        self._rng = np.random.default_rng(seed)
        self._starts = np.cumsum(samples.moves) - samples.moves
        # JAX compiles the learner again for each new width, so the width is rounded up.
        self._width = -(-int(samples.moves.max()) // 16) * 16
        self._sources = np.argsort(turned_cells(layout))

    def draw(self, size: int) -> TrainingBatch:
        samples, layout = self._samples, self._layout
        rows = self._rng.integers(samples.size, size=size)
        symmetries = self._rng.integers(len(self._sources), size=size)
        cells = rows[:, None], self._sources[symmetries]
        is_move = np.arange(self._width) < samples.moves[rows, None]
        moves = (self._starts[rows, None] + np.arange(self._width)) * is_move
        return TrainingBatch(
            samples.cells[cells].reshape(size, layout.rows, layout.columns, layout.planes),
            samples.won[rows],
            samples.lead[rows],
            samples.banked[rows],
            samples.ownership[cells],
            turned_slots(layout)[symmetries[:, None, None], samples.slots[moves]],
            samples.policy[moves].astype(np.float32) * is_move,
            is_move,
        )
