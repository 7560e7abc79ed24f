"""Games of self-play, as they are stored, and the training samples that they yield."""

from typing import NamedTuple, Self

import numpy as np

from turnwire.clients.training.common.files import Array, pack_arrays, unpack_arrays
from turnwire.engine.games.chess.evaluation.samples import FIELDS
from turnwire.engine.games.chess.search.worker import WIN_SCALE

FORMAT_VERSION = 1
SAMPLE = np.dtype(FIELDS)


class GameArchive(NamedTuple):
    """A batch of games. The names of the fields are stored in its file."""

    samples: Array
    """All the positions, game after game."""
    lengths: Array
    """The number of positions in each game."""
    results: Array
    """White's result in each game."""

    def pack(self) -> bytes:
        return pack_arrays({"version": FORMAT_VERSION, **self._asdict()})

    @classmethod
    def unpack(cls, data: bytes) -> Self:
        arrays = unpack_arrays(data)
        if arrays["version"] != FORMAT_VERSION:
            raise ValueError(f"it is not of version {FORMAT_VERSION}")
        games = cls(*(arrays[name] for name in cls._fields))
        if games.samples.dtype != SAMPLE or games.lengths.sum() != len(games.samples):
            raise ValueError("its arrays do not fit each other")
        return games

    def training_samples(self, horizon: float) -> Array:
        """Returns the quiet positions, with their targets filled in.

        A target is a moving average of the later searches' values, over about `horizon` plies,
        which ends in the game's result. That is far less noisy than the result alone.
        """
        samples, later = self.samples.copy(), self.results.astype(np.float32)
        values = 0.5 + np.tanh(samples["score"] / (2 * WIN_SCALE)) / 2
        ends = np.cumsum(self.lengths)
        for back in range(1, self.lengths.max() + 1):
            games = np.flatnonzero(self.lengths >= back)
            later[games] += (values[ends[games] - back] - later[games]) / horizon
            samples["target"][ends[games] - back] = later[games]
        return samples.compress(samples["quiet"])
