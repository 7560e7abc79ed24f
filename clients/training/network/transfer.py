"""Starting a network from the weights of an earlier network, of any size and any ruleset."""

import numpy as np
import onnx
from onnx import numpy_helper

from turnwire.clients.training.network.model import Weights, count_blocks


def read_weights(data: bytes) -> Weights | None:
    """Returns the weights in an exported network, or None if it has other layers than ours.

    They are only as exact as their 8 bits allow.
    """
    graph = onnx.load_from_string(data).graph
    constants = {each.name: numpy_helper.to_array(each) for each in graph.initializer}
    layers = {}
    try:
        for node in graph.node:
            if node.op_type == "Conv":
                taps, bias = (constants[name] for name in node.input[1:])
            elif node.op_type == "QLinearConv":
                unit, taps, scales, bias = (constants[node.input[at]] for at in (1, 3, 4, 8))
                taps, bias = taps * scales[:, None, None, None], bias * scales * unit
            else:
                continue
            step = int(node.name.removeprefix("Conv-").removesuffix("_quant"))
            layers[step] = taps.transpose(2, 3, 1, 0).reshape(-1, len(bias)), bias
        blocks = (len(layers) - 6) // 2
        names = [f"{block}{half}" for block in range(blocks) for half in "ab"]
        names.insert(blocks // 2 * 2 + 1, "pool")
        names = ["stem", *names, "head", "summary", "whole", "cells"]
        return dict(zip(names, map(layers.__getitem__, sorted(layers)), strict=True))
    except (LookupError, ValueError):
        return None


def transfer_weights(fresh: Weights, earlier: Weights) -> Weights:
    """Returns `fresh`, with each weight that `earlier` also has copied from there.

    The remaining weights do not affect the outputs yet, so a larger network begins by giving the
    same answers. New blocks go on both sides of the block with global pooling.
    """
    shift, weights = count_blocks(fresh) // 2 - count_blocks(earlier) // 2, {}
    for name, layer in fresh.items():
        matrix, bias = weights[name] = np.array(layer[0]), np.array(layer[1])
        taps, source = 1, name
        if name[0].isdigit():  # a block's layer, such as "2a"
            taps, source = 9, f"{int(name[:-1]) - shift}{name[-1]}"
        if source in earlier:
            new = matrix.reshape(taps, -1, len(bias))
            old = earlier[source][0].reshape(taps, -1, len(earlier[source][1]))
            inputs, outputs = np.minimum(new.shape, old.shape)[1:]
            new[:, :, :outputs] = 0
            new[:, :inputs, :outputs] = old[:, :inputs, :outputs]
            bias[:outputs] = earlier[source][1][:outputs]
    return weights
