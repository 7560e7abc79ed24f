"""The network, in JAX: residual blocks with no normalisation, one of which has global pooling.

No weight depends on the board's size. `export.py` writes the same steps as ONNX, so a change here
must be made there too.
"""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from turnwire.engine.search.network.layout import ON, Layout

Weights = dict[str, tuple[Any, Any]]
"""Each layer's matrix and bias. A 3×3 layer's rows run over its nine taps, then its inputs."""

HEAD_CHANNELS, SUMMARY_CHANNELS = 32, 48
OUTPUT_LAYERS = ("cells", "whole")
"""The layer with outputs for each cell, and the layer with outputs for the whole board."""
OWNED_SCALE, CELL_SCALE, WHOLE_SCALE, SHARPNESS_SCALE = 0.5, 0.1, 4.0, 0.25
"""These scale the three parts of the lead, and the sharpness, so that each is learnt quickly."""


class NetworkSize(NamedTuple):
    blocks: int
    channels: int


def initial_weights(layout: Layout, size: NetworkSize) -> Weights:
    """Returns weights with which each block is the identity, and each output layer gives zeros."""
    rng, width = np.random.default_rng(0), size.channels

    def layer(inputs: int, outputs: int, gain: float = 1.0) -> tuple[Any, Any]:
        matrix = rng.normal(0, gain * (2 / inputs) ** 0.5, (inputs, outputs))
        return matrix.astype(np.float32), np.zeros(outputs, np.float32)

    weights = {"stem": layer(layout.planes, width, 1.5), "pool": layer(width, width, 0)}
    for block in range(size.blocks):
        weights |= {f"{block}a": layer(9 * width, width), f"{block}b": layer(9 * width, width, 0)}
    return weights | {
        "head": layer(width, HEAD_CHANNELS),
        "summary": layer(2 * HEAD_CHANNELS, SUMMARY_CHANNELS),
        "cells": layer(HEAD_CHANNELS, 2 + layout.move_planes, 0),
        "whole": layer(SUMMARY_CHANNELS, 2 + layout.buttons, 0),
    }


def count_blocks(weights: Weights) -> int:
    return sum(name[0].isdigit() for name in weights) // 2


def forward(weights: Weights, cells: Any) -> Any:
    """Returns a row of outputs for each position, in the order of `Layout`'s slots.

    Unlike in the exported network, the ownership has not been passed through tanh.
    """

    def dense(name: str, x: Any) -> Any:
        return x @ weights[name][0] + weights[name][1]

    def convolve(name: str, x: Any) -> Any:
        matrix, bias = weights[name]
        taps, axes = matrix.reshape(3, 3, x.shape[-1], -1), ("NHWC", "HWIO", "NHWC")
        return jax.lax.conv_general_dilated(x, taps, (1, 1), "SAME", dimension_numbers=axes) + bias

    relu, blocks = jax.nn.relu, count_blocks(weights)
    x = relu(dense("stem", cells.astype(jnp.float32) / ON))
    for block in range(blocks):
        inner = relu(convolve(f"{block}a", x))
        if block == blocks // 2:
            x += dense("pool", inner.mean((1, 2), keepdims=True))
        x = relu(x + convolve(f"{block}b", inner))
    head = relu(dense("head", x))
    pooled = jnp.concatenate([head.mean((1, 2)), head.max((1, 2))], 1)
    whole = dense("whole", relu(dense("summary", pooled)))
    planes = dense("cells", head).reshape(len(cells), -1, weights["cells"][1].size).swapaxes(1, 2)
    points = CELL_SCALE * planes[:, 0] + OWNED_SCALE * jnp.tanh(planes[:, 1])
    lead = points.sum(1, keepdims=True) + WHOLE_SCALE * whole[:, :1]
    sharpness = SHARPNESS_SCALE * jax.nn.softplus(whole[:, 1:2])
    parts = [0 * lead, lead, sharpness, whole[:, 2:], planes[:, 1:].reshape(len(cells), -1)]
    return jnp.concatenate(parts, 1)
