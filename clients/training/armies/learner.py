"""Fitting the armies' network, by Adam.

The first layer has a row of weights for each unit on each square. Games are too few to fit those
rows one by one, so each is a sum of parts, most of which it shares with other rows. There is a part
for the unit's slot in any army, for the unit on any square, for the unit on that rank and on that
file, and for the row alone.
"""

from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from turnwire.clients.training.common.files import Array
from turnwire.engine.games.chess.evaluation import gradient
from turnwire.engine.games.chess.evaluation.evaluator import HEADER, ChessEvaluator
from turnwire.engine.games.chess.evaluation.gradient import FEATURES, HEADS, WIDTH, add_gradients
from turnwire.engine.games.chess.search.worker import WIN_SCALE

BATCH_SIZE = 4096
Parts = dict[str, Any]
_ROW_PARTS = {  # each shape is indexed by side, race, slot, rank and file
    "slot": (2, 1, 6, 8, 8),
    "unit": (2, 3, 6, 1, 1),
    "rank": (2, 3, 6, 8, 1),
    "file": (2, 3, 6, 1, 8),
    "own": (2, 3, 6, 8, 8),
}
_SIGN_PARTS = {"sign": (2, 1, FEATURES, 15), "own sign": (2, 3, FEATURES, 15)}
_OTHER_PARTS = {
    "bias": (WIDTH,),
    "heads": (2, WIDTH),
    "own heads": (HEADS, 2, WIDTH),
    "offsets": (HEADS,),
}
_RATE, _FINE_TUNING_RATE, _FINAL_RATE_FACTOR = 0.002, 0.0005, 0.01
_DECAYS = {"own": 3.0, "own heads": 3.0, "own sign": 3.0}
_DECAY = 0.3
_COUNTS = (gradient.ROWS + 1) * WIDTH, HEADS * 2 * WIDTH, HEADS
"""How many weights there are in the rows and the bias, in the heads, and in the offsets."""
_SCALES = np.repeat([gradient.ROW_ONE, gradient.HEAD_ONE, gradient.OUTPUT_SCALE], _COUNTS)
_LIMITS = np.repeat([np.inf, gradient.MOST_HEAD / gradient.HEAD_ONE, np.inf], _COUNTS)


class ArmiesLearner:
    """Fits a new network, or changes to the network `start`, towards which the weights decay."""

    def __init__(self, steps: int, seed: int = 0, start: bytes | None = None) -> None:
        self._steps, self._rng = steps, np.random.default_rng(seed)
        shapes = {name: (*shape, WIDTH) for name, shape in (_ROW_PARTS | _SIGN_PARTS).items()}
        parts: Parts = {name: np.zeros(shape) for name, shape in (shapes | _OTHER_PARTS).items()}
        if start is None:
            parts["bias"] += 0.1
            for name in ("slot", "heads"):
                parts[name] = self._rng.normal(0, 0.03, parts[name].shape)
        self._start = np.zeros(len(_SCALES), np.float32) if start is None else _read_weights(start)
        self._parts = {name: jnp.asarray(part, jnp.float32) for name, part in parts.items()}
        first_rate = _RATE if start is None else _FINE_TUNING_RATE
        rate = optax.linear_schedule(first_rate, first_rate * _FINAL_RATE_FACTOR, steps)
        self._optimiser = optax.partition(
            {name: optax.adamw(rate, weight_decay=_DECAYS.get(name, _DECAY)) for name in parts},
            {name: name for name in parts},
        )
        self._moments = self._optimiser.init(self._parts)
        self._weights = np.asarray(self._flatten(self._parts))
        self._step = jax.jit(self._next_state, donate_argnums=(0, 1))

    def fit(self, samples: Array) -> Iterator[float]:
        """Yields each step's mean squared error."""
        slopes = np.zeros_like(self._weights)
        for batch, _ in zip(self._batches(samples), range(self._steps), strict=False):
            slopes[:] = 0
            error = add_gradients(batch.view(np.uint8), self._weights, slopes, WIN_SCALE)
            self._parts, self._moments, weights = self._step(self._parts, self._moments, slopes)
            self._weights = np.asarray(weights)
            yield error / len(batch)

    def error(self, samples: Array) -> float:
        unused = np.zeros_like(self._weights)
        error = add_gradients(samples.view(np.uint8), self._weights, unused, WIN_SCALE)
        return error / len(samples)

    def export(self) -> bytes:
        return HEADER + bytes(np.rint(self._weights * _SCALES).astype("<i2").tobytes())

    def _batches(self, samples: Array) -> Iterator[Array]:
        """Yields random batches, each sorted by pairing so that the rows in use stay cached."""
        while True:
            order = self._rng.permutation(len(samples))
            for places in np.array_split(order, -(-len(order) // BATCH_SIZE)):
                batch = samples.take(places)
                yield batch.take(np.argsort(batch["setting"] & 15, kind="stable"))

    def _next_state(self, parts: Parts, moments: Any, slopes: Any) -> tuple[Parts, Any, Any]:
        (by_part,) = jax.vjp(self._flatten, parts)[1](slopes)
        changes, moments = self._optimiser.update(by_part, moments, parts)
        parts = optax.apply_updates(parts, changes)
        return parts, moments, self._flatten(parts)

    def _flatten(self, parts: Parts) -> Any:
        """Sums the parts into one array of weights, laid out as the kernel's `Floats`."""
        rows = sum(parts[name] for name in _ROW_PARTS)
        signs = jnp.pad(sum(parts[name] for name in _SIGN_PARTS), [(0, 0)] * 3 + [(1, 0), (0, 0)])
        sums = rows, signs, parts["bias"], parts["heads"] + parts["own heads"], parts["offsets"]
        return jnp.clip(self._start + jnp.concatenate([*map(jnp.ravel, sums)]), -_LIMITS, _LIMITS)


def _read_weights(network: bytes) -> Array:
    ChessEvaluator(network)  # this refuses a file that is no such network
    return np.asarray(np.frombuffer(network, "<i2", offset=len(HEADER)) / _SCALES, np.float32)
