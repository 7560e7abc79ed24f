"""The network as an ONNX file, with its hidden layers in 8-bit integers."""

import json
import logging
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnxruntime import quantization

from turnwire.clients.training.common.files import Array
from turnwire.clients.training.network import model
from turnwire.clients.training.network.model import Weights
from turnwire.engine.search.network import file
from turnwire.engine.search.network.layout import ON, Layout

_OPSET, _IR_VERSION = 17, 8


class _Graph:
    """Builds an ONNX graph. Each node is known by the name of its output."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Adds a node, whose inputs are earlier nodes or constants, and returns its name."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        name = f"{operator}-{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [name], name, **attributes))
        return name

    def layer(self, name: str, x: str, radius: int = 0) -> str:
        matrix, bias = map(np.asarray, self._weights[name])
        taps = matrix.reshape(2 * radius + 1, 2 * radius + 1, -1, len(bias)).transpose(3, 2, 0, 1)
        return self("Conv", x, taps, bias, pads=[radius] * 4)

    def channels(self, x: str, first: int, end: int = 2**30) -> str:
        return self("Slice", x, *(np.array([n], np.int64) for n in (first, end, 1)))

    def _constant(self, value: Any) -> str:
        array = np.array(value, np.float32) if isinstance(value, float) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(array, f"constant-{len(self.constants)}"))
        return self.constants[-1].name


def export(weights: Weights, layout: Layout, ruleset: str, vocabulary: Any, cells: Array) -> bytes:
    """Returns the network's file. `cells` are typical inputs, which calibrate the quantisation."""
    graph = _Graph(weights)
    head = _trunk(graph, model.count_blocks(weights))
    hidden = [node.name for node in graph.nodes]
    input_shape: list[str | int] = ["positions", "rows", "columns", layout.planes]
    output = _outputs(graph, head)
    onnx_graph = helper.make_graph(
        graph.nodes,
        "turnwire",
        [helper.make_tensor_value_info(file.INPUT, TensorProto.UINT8, input_shape)],
        [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["positions", "slots"])],
        graph.constants,
    )
    opsets = [helper.make_opsetid("", _OPSET)]
    exact = helper.make_model(onnx_graph, opset_imports=opsets, ir_version=_IR_VERSION)
    network = _quantise(exact, hidden, cells)
    metadata = {
        file.VERSION_KEY: str(file.FORMAT_VERSION),
        file.RULESET_KEY: ruleset,
        file.ENCODING_KEY: layout.encoding,
        file.VOCABULARY_KEY: json.dumps(vocabulary),
        file.DIGEST_KEY: file.UNSIGNED,
    }
    helper.set_model_props(network, metadata)
    metadata[file.DIGEST_KEY] = file.digest_of(network.SerializeToString())
    helper.set_model_props(network, metadata)
    return bytes(network.SerializeToString())


def _trunk(op: _Graph, blocks: int) -> str:
    x = op("DequantizeLinear", file.INPUT, 1 / ON, np.uint8(0))
    x = op("Relu", op.layer("stem", op("Transpose", x, perm=[0, 3, 1, 2])))
    for block in range(blocks):
        inner = op("Relu", op.layer(f"{block}a", x, 1))
        if block == blocks // 2:
            x = op("Add", x, op.layer("pool", op("GlobalAveragePool", inner)))
        x = op("Relu", op("Add", x, op.layer(f"{block}b", inner, 1)))
    return op("Relu", op.layer("head", x))


def _outputs(op: _Graph, head: str) -> str:
    pooled = op("Concat", op("GlobalAveragePool", head), op("GlobalMaxPool", head), axis=1)
    whole = op("Flatten", op.layer("whole", op("Relu", op.layer("summary", pooled))))
    planes = op.layer("cells", head)
    owned = op("Flatten", op("Tanh", op.channels(planes, 1, 2)))
    points = op("Mul", op("Flatten", op.channels(planes, 0, 1)), model.CELL_SCALE)
    points = op("ReduceSum", op("Add", points, op("Mul", owned, model.OWNED_SCALE)), np.array([1]))
    lead = op("Add", points, op("Mul", op.channels(whole, 0, 1), model.WHOLE_SCALE))
    sharpness = op("Mul", op("Softplus", op.channels(whole, 1, 2)), model.SHARPNESS_SCALE)
    moves = op("Flatten", op.channels(planes, 2))
    parts = op("Sub", lead, lead), lead, sharpness, op.channels(whole, 2), owned, moves
    return op("Concat", *parts, axis=1)


def _quantise(exact: onnx.ModelProto, nodes: list[str], cells: Array) -> onnx.ModelProto:
    """Quantises these nodes. Weights get 7 bits, as processors without VNNI overflow on 8."""

    class CalibrationData:
        def __init__(self) -> None:
            self._batches = iter([{file.INPUT: cells}])

        def get_next(self) -> dict[str, Array] | None:
            return next(self._batches, None)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "network.onnx")
        logging.disable(logging.WARNING)  # the quantiser prints advice through the root logger
        try:
            quantization.quantize_static(
                exact,
                path,
                CalibrationData(),
                quant_format=quantization.QuantFormat.QOperator,
                nodes_to_quantize=nodes,
                per_channel=True,
                reduce_range=True,
                activation_type=quantization.QuantType.QUInt8,
            )
        finally:
            logging.disable(logging.NOTSET)
        return onnx.load(path)
