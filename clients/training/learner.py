"""Fitting the network to samples: Muon for its hidden layers, Adam for the rest."""

import io
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from turnwire.clients.training.inheritance import inherited
from turnwire.clients.training.model import OUTPUTS, Size, Weights, first_weights, forward
from turnwire.clients.training.samples import Drill, Lesson
from turnwire.engine.search.network.layout import LEAD, SHARPNESS, Layout
from turnwire.engine.support.system import usable_cores

BATCH = 128
_SHARD = 16
"""The positions that a core takes at a time, which then stay in its cache."""
_CLEAR_LEAD = 8.0
_LOSS_WEIGHTS = {"policy": 1.0, "value": 0.8, "lead": 1.0, "ownership": 1.5}
_MUON_RATE, _ADAM_RATE, _DECAY = 0.008, 0.003, 0.01
_WARM_STEPS, _COOLING_STEPS, _LONGEST_MEAN = 40, 3000, 600

# Or our threads would share one queue.
jax.config.update("jax_cpu_enable_async_dispatch", False)  # type: ignore[no-untyped-call]


class Learner:
    def __init__(self, layout: Layout, size: Size, scored: bool) -> None:
        self._layout, self._scored = layout, scored
        self._weights = first_weights(layout, size)
        self.mean_weights = self._weights
        """Of the latest steps. They play better than any one step's."""
        self.steps = 0
        self._optimiser = _optimiser(self._weights)
        self._moments = self._optimiser.init(self._weights)
        self._gradient = jax.jit(jax.grad(self._loss, has_aux=True))
        self._update = jax.jit(self._updated)
        self.device = jax.default_backend()

    def fit(self, drill: Drill, goes_on: Callable[[], bool]) -> dict[str, float]:
        """Take one step, and more while `goes_on`. Returns the mean losses."""

        def gradient(lesson: Lesson) -> Any:
            return self._gradient(self._weights, lesson)

        shard, history = _SHARD if self.device == "cpu" else BATCH, list[Any]()
        with ThreadPoolExecutor(min(len(usable_cores()), BATCH // shard)) as cores:
            while not history or goes_on():
                lesson = drill.draw(BATCH)
                shards = zip(*(np.split(array, BATCH // shard) for array in lesson), strict=True)
                results = list(cores.map(gradient, (Lesson(*arrays) for arrays in shards)))
                state = self._weights, self.mean_weights, self._moments
                state, losses = self._update(state, results, self.steps)
                self._weights, self.mean_weights, self._moments = state
                self.steps += 1
                history.append(losses)
        return {name: float(np.mean([each[name] for each in history])) for name in history[0]}

    def inherit(self, earlier: Weights, steps: int) -> None:
        """Go on at the pace that follows so many steps."""
        self.steps = steps
        self._weights = self.mean_weights = inherited(self._weights, earlier)

    def packed(self) -> bytes:
        file = io.BytesIO()
        np.savez(file, *jax.tree.leaves(self._state))
        return file.getvalue()

    def restore(self, data: bytes) -> None:
        """Raises `ValueError` for what a learner of another shape packed."""
        own, structure = jax.tree.flatten(self._state)
        with np.load(io.BytesIO(data)) as arrays:
            leaves = list(arrays.values())
        if list(map(np.shape, leaves)) != list(map(np.shape, own)):
            raise ValueError("its arrays do not fit the network")
        steps, self._weights, self.mean_weights, self._moments = jax.tree.unflatten(
            structure, leaves
        )
        self.steps = int(steps)

    @property
    def _state(self) -> tuple[Any, ...]:
        return self.steps, self._weights, self.mean_weights, self._moments

    def _loss(self, weights: Weights, lesson: Lesson) -> tuple[Any, dict[str, Any]]:
        rows, layout = forward(weights, lesson.cells), self._layout
        logits = jax.vmap(lambda row, slots: row[slots].sum(-1))(rows, lesson.slots)
        chances = jax.nn.log_softmax(jnp.where(lesson.is_move, logits, -1e4))
        lead = rows[:, LEAD] + lesson.banked
        losses = {
            "policy": -(lesson.policy * chances).sum(1),
            "value": optax.sigmoid_binary_cross_entropy(rows[:, SHARPNESS] * lead, lesson.won),
        }
        if self._scored:
            owned = 2 * rows[:, layout.ownership : layout.moves]
            losses["lead"] = optax.huber_loss((lead - lesson.lead) / _CLEAR_LEAD)
            losses["ownership"] = optax.sigmoid_binary_cross_entropy(
                owned, (lesson.ownership + 1) / 2
            )
        losses = {name: loss.mean() for name, loss in losses.items()}
        return sum(_LOSS_WEIGHTS[name] * loss for name, loss in losses.items()), losses

    def _updated(self, state: Any, results: list[Any], steps: Any) -> Any:
        weights, mean, moments = state
        gradient, losses = jax.tree.map(lambda *shards: sum(shards) / len(shards), *results)
        changes, moments = self._optimiser.update(gradient, moments, weights)
        pace = jnp.minimum((steps + 1) / _WARM_STEPS, jax.lax.rsqrt(1 + steps / _COOLING_STEPS))
        weights = jax.tree.map(lambda weight, change: weight + pace * change, weights, changes)
        span = jnp.minimum(1 + steps / 12, _LONGEST_MEAN)
        return (weights, optax.incremental_update(weights, mean, 1 / span), moments), losses


def _optimiser(weights: Weights) -> Any:
    methods = {
        "muon": optax.contrib.muon(_MUON_RATE, weight_decay=_DECAY),
        "adam": optax.adam(_ADAM_RATE),
    }
    labels = {name: ("adam" if name in OUTPUTS else "muon", "adam") for name in weights}
    return optax.chain(optax.clip_by_global_norm(4.0), optax.partition(methods, labels))
