"""Games of self-play, as they are stored, and the lessons that they give."""

import io
from typing import NamedTuple, Self

import numpy as np

from turnwire.clients.training.samples import Array
from turnwire.engine.games.chess.evaluation.samples import FIELDS
from turnwire.engine.games.chess.search.worker import WIN_SCALE

FORMAT_VERSION = 1
SAMPLE = np.dtype(FIELDS)


class GameArchive(NamedTuple):
    samples: Array
    """Every position of each game in turn."""
    lengths: Array
    results: Array
    """White's."""

    def packed(self) -> bytes:
        file = io.BytesIO()
        np.savez(file, version=FORMAT_VERSION, **self._asdict())
        return file.getvalue()

    @classmethod
    def unpacked(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data)) as arrays:
            if arrays["version"] != FORMAT_VERSION:
                raise ValueError(f"it is not of version {FORMAT_VERSION}")
            games = cls(*(arrays[name] for name in cls._fields))
        if games.samples.dtype != SAMPLE or games.lengths.sum() != len(games.samples):
            raise ValueError("its arrays do not fit each other")
        return games

    def lessons(self, horizon: float) -> Array:
        """The quiet positions. Each one's target is what later searches thought, fading over
        `horizon` plies, and last of all the result. That is far less noisy than the result alone.
        """
        samples, later = self.samples.copy(), self.results.astype(np.float32)
        opinions = 0.5 + np.tanh(samples["score"] / (2 * WIN_SCALE)) / 2
        ends = np.cumsum(self.lengths)
        for back in range(1, self.lengths.max() + 1):
            games = np.flatnonzero(self.lengths >= back)
            later[games] += (opinions[ends[games] - back] - later[games]) / horizon
            samples["target"][ends[games] - back] = later[games]
        return samples.compress(samples["quiet"])
