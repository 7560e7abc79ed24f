"""Fitting the armies' network, by Adam.

Games are few, so each row is a sum of parts that many rows share: the slot's in any army, the
unit's on any square, on its rank and on its file, and last its own.
"""

from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from turnwire.clients.training.samples import Array
from turnwire.engine.games.chess.evaluation import gradient
from turnwire.engine.games.chess.evaluation.evaluator import HEADER, ChessEvaluator
from turnwire.engine.games.chess.evaluation.gradient import HEADS, SIGNS, WIDTH, add_slopes
from turnwire.engine.games.chess.search.worker import WIN_SCALE

BATCH = 4096
Parts = dict[str, Any]
_ROW_PARTS = {  # by side, race, slot, rank and file
    "slot": (2, 1, 6, 8, 8),
    "unit": (2, 3, 6, 1, 1),
    "rank": (2, 3, 6, 8, 1),
    "file": (2, 3, 6, 1, 8),
    "own": (2, 3, 6, 8, 8),
}
_SIGN_PARTS = {"sign": (2, 1, SIGNS, 15), "own sign": (2, 3, SIGNS, 15)}
_OTHER_PARTS = {
    "bias": (WIDTH,),
    "heads": (2, WIDTH),
    "own heads": (HEADS, 2, WIDTH),
    "offsets": (HEADS,),
}
_RATE, _RATE_FROM_A_START, _LAST_SHARE = 0.002, 0.0005, 0.01
_DECAYS = {"own": 3.0, "own heads": 3.0, "own sign": 3.0}
_DECAY = 0.3
_COUNTS = (gradient.ROWS + 1) * WIDTH, HEADS * 2 * WIDTH, HEADS
"""Of the weights in the rows with the bias, in the heads, and in the offsets."""
_SCALES = np.repeat([gradient.ROW_ONE, gradient.HEAD_ONE, gradient.OUTPUT_SCALE], _COUNTS)
_LIMITS = np.repeat([np.inf, gradient.MOST_HEAD / gradient.HEAD_ONE, np.inf], _COUNTS)


class ArmiesLearner:
    """The parts are changes to the network `start`, if there is one, so they decay towards it."""

    def __init__(self, steps: int, seed: int = 0, start: bytes | None = None) -> None:
        self._steps, self._dice = steps, np.random.default_rng(seed)
        shapes = {name: (*shape, WIDTH) for name, shape in (_ROW_PARTS | _SIGN_PARTS).items()}
        parts: Parts = {name: np.zeros(shape) for name, shape in (shapes | _OTHER_PARTS).items()}
        if start is None:
            parts["bias"] += 0.1
            for name in ("slot", "heads"):
                parts[name] = self._dice.normal(0, 0.03, parts[name].shape)
        self._start = np.zeros(len(_SCALES), np.float32) if start is None else _imported(start)
        self._parts = {name: jnp.asarray(part, jnp.float32) for name, part in parts.items()}
        first_rate = _RATE if start is None else _RATE_FROM_A_START
        rate = optax.linear_schedule(first_rate, first_rate * _LAST_SHARE, steps)
        self._optimiser = optax.partition(
            {name: optax.adamw(rate, weight_decay=_DECAYS.get(name, _DECAY)) for name in parts},
            {name: name for name in parts},
        )
        self._moments = self._optimiser.init(self._parts)
        self._weights = np.asarray(self._flattened(self._parts))
        self._step = jax.jit(self._stepped, donate_argnums=(0, 1))

    def fit(self, lessons: Array) -> Iterator[float]:
        """Yields each step's mean squared error."""
        slopes = np.zeros_like(self._weights)
        for batch, _ in zip(self._batches(lessons), range(self._steps), strict=False):
            slopes[:] = 0
            error = add_slopes(batch.view(np.uint8), self._weights, slopes, WIN_SCALE)
            self._parts, self._moments, weights = self._step(self._parts, self._moments, slopes)
            self._weights = np.asarray(weights)
            yield error / len(batch)

    def error(self, lessons: Array) -> float:
        unused = np.zeros_like(self._weights)
        return add_slopes(lessons.view(np.uint8), self._weights, unused, WIN_SCALE) / len(lessons)

    def exported(self) -> bytes:
        return HEADER + bytes(np.rint(self._weights * _SCALES).astype("<i2").tobytes())

    def _batches(self, lessons: Array) -> Iterator[Array]:
        """Each is sorted by pairing, so that the rows in use stay in the cache."""
        while True:
            order = self._dice.permutation(len(lessons))
            for places in np.array_split(order, -(-len(order) // BATCH)):
                batch = lessons.take(places)
                yield batch.take(np.argsort(batch["setting"] & 15, kind="stable"))

    def _stepped(self, parts: Parts, moments: Any, slopes: Any) -> tuple[Parts, Any, Any]:
        (by_part,) = jax.vjp(self._flattened, parts)[1](slopes)
        changes, moments = self._optimiser.update(by_part, moments, parts)
        parts = optax.apply_updates(parts, changes)
        return parts, moments, self._flattened(parts)

    def _flattened(self, parts: Parts) -> Any:
        """As the kernel's `Floats`."""
        rows = sum(parts[name] for name in _ROW_PARTS)
        signs = jnp.pad(sum(parts[name] for name in _SIGN_PARTS), [(0, 0)] * 3 + [(1, 0), (0, 0)])
        sums = rows, signs, parts["bias"], parts["heads"] + parts["own heads"], parts["offsets"]
        return jnp.clip(self._start + jnp.concatenate([*map(jnp.ravel, sums)]), -_LIMITS, _LIMITS)


def _imported(network: bytes) -> Array:
    ChessEvaluator(network)  # which refuses any other file
    return np.asarray(np.frombuffer(network, "<i2", offset=len(HEADER)) / _SCALES, np.float32)
