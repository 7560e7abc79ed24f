"""Fitting the network to samples: Muon for its hidden layers, Adam for the rest."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from turnwire.clients.training.common.files import pack_arrays, unpack_arrays
from turnwire.clients.training.network.model import (
    OUTPUT_LAYERS,
    NetworkSize,
    Weights,
    forward,
    initial_weights,
)
from turnwire.clients.training.network.transfer import transfer_weights
from turnwire.clients.training.selfplay.samples import BatchSampler, TrainingBatch
from turnwire.engine.search.network.layout import LEAD, SHARPNESS, Layout
from turnwire.engine.support.system import usable_cores

BATCH_SIZE = 128
_SHARD_SIZE = 16
"""A core works on so few positions at a time that they stay in its cache."""
_LEAD_UNIT = 8.0
"""The error of the lead is measured in units of so many points."""
_LOSS_WEIGHTS = {"policy": 1.0, "value": 0.8, "lead": 1.0, "ownership": 1.5}
_MUON_RATE, _ADAM_RATE, _DECAY = 0.008, 0.003, 0.01
_WARMUP_STEPS, _COOLING_STEPS, _LONGEST_MEAN = 40, 3000, 600

# With asynchronous dispatch, JAX would run the work of all our threads from a single queue.
jax.config.update("jax_cpu_enable_async_dispatch", False)  # type: ignore[no-untyped-call]


class Learner:
    def __init__(self, layout: Layout, size: NetworkSize, scored: bool) -> None:
        """Starts a new network. If the game is `scored`, it also learns leads and ownership."""
        self._layout, self._scored = layout, scored
        self._weights = initial_weights(layout, size)
        self.mean_weights = self._weights
        """A moving average of the latest steps' weights, which plays better than any one step."""
        self.steps = 0
        self._optimiser = _optimiser(self._weights)
        self._moments = self._optimiser.init(self._weights)
        self._gradient = jax.jit(jax.grad(self._loss, has_aux=True))
        self._update = jax.jit(self._next_state)

    def fit(self, sampler: BatchSampler, keep_going: Callable[[], bool]) -> dict[str, float]:
        """Takes one step, and more while `keep_going` returns True. Returns the mean losses."""

        def gradient(batch: TrainingBatch) -> Any:
            return self._gradient(self._weights, batch)

        count = BATCH_SIZE // _SHARD_SIZE if jax.default_backend() == "cpu" else 1
        history: list[Any] = []
        with ThreadPoolExecutor(min(len(usable_cores()), count)) as threads:
            while not history or keep_going():
                batch = sampler.draw(BATCH_SIZE)
                shards = zip(*(np.split(array, count) for array in batch), strict=True)
                results = list(threads.map(gradient, (TrainingBatch(*arrays) for arrays in shards)))
                state = self._weights, self.mean_weights, self._moments
                state, losses = self._update(state, results, self.steps)
                self._weights, self.mean_weights, self._moments = state
                self.steps += 1
                history.append(losses)
        return {name: float(np.mean([each[name] for each in history])) for name in history[0]}

    def start_from(self, earlier: Weights, steps: int) -> None:
        """Takes over an earlier network's weights, at the learning rate that follows `steps`."""
        self.steps = steps
        self._weights = self.mean_weights = transfer_weights(self._weights, earlier)

    def checkpoint(self) -> bytes:
        leaves = jax.tree.leaves(self._state)
        return pack_arrays({f"arr_{n}": leaf for n, leaf in enumerate(leaves)})

    def restore(self, checkpoint: bytes) -> None:
        """Loads a checkpoint. Raises `ValueError` if it is for a network of another shape."""
        own, structure = jax.tree.flatten(self._state)
        leaves = list(unpack_arrays(checkpoint).values())
        if list(map(np.shape, leaves)) != list(map(np.shape, own)):
            raise ValueError("its arrays do not fit the network")
        state = jax.tree.unflatten(structure, leaves)
        steps, self._weights, self.mean_weights, self._moments = state
        self.steps = int(steps)

    @property
    def _state(self) -> tuple[Any, ...]:
        return self.steps, self._weights, self.mean_weights, self._moments

    def _loss(self, weights: Weights, batch: TrainingBatch) -> tuple[Any, dict[str, Any]]:
        rows, layout = forward(weights, batch.cells), self._layout
        logits = jax.vmap(lambda row, slots: row[slots].sum(-1))(rows, batch.slots)
        log_policy = jax.nn.log_softmax(jnp.where(batch.is_move, logits, -1e4))
        lead = rows[:, LEAD] + batch.banked
        losses = {
            "policy": -(batch.policy * log_policy).sum(1),
            "value": optax.sigmoid_binary_cross_entropy(rows[:, SHARPNESS] * lead, batch.won),
        }
        if self._scored:
            owned = 2 * rows[:, layout.ownership : layout.moves]
            losses["lead"] = optax.huber_loss((lead - batch.lead) / _LEAD_UNIT)
            losses["ownership"] = optax.sigmoid_binary_cross_entropy(
                owned, (batch.ownership + 1) / 2
            )
        losses = {name: loss.mean() for name, loss in losses.items()}
        return sum(_LOSS_WEIGHTS[name] * loss for name, loss in losses.items()), losses

    def _next_state(self, state: Any, results: list[Any], steps: Any) -> Any:
        weights, mean, moments = state
        gradient, losses = jax.tree.map(lambda *shards: sum(shards) / len(shards), *results)
        changes, moments = self._optimiser.update(gradient, moments, weights)
        rate = jnp.minimum((steps + 1) / _WARMUP_STEPS, jax.lax.rsqrt(1 + steps / _COOLING_STEPS))
        weights = jax.tree.map(lambda weight, change: weight + rate * change, weights, changes)
        span = jnp.minimum(1 + steps / 12, _LONGEST_MEAN)
        return (weights, optax.incremental_update(weights, mean, 1 / span), moments), losses


def _optimiser(weights: Weights) -> Any:
    methods = {
        "muon": optax.contrib.muon(_MUON_RATE, weight_decay=_DECAY),
        "adam": optax.adam(_ADAM_RATE),
    }
    labels = {name: ("adam" if name in OUTPUT_LAYERS else "muon", "adam") for name in weights}
    return optax.chain(optax.clip_by_global_norm(4.0), optax.partition(methods, labels))
