"""Loads a network: an ONNX model whose metadata names its ruleset and encoding."""

import hashlib
import json
import os
import threading
from typing import Any

import numpy as np
import onnxruntime

from turnwire.engine.search.network.layout import Layout
from turnwire.engine.support.text import read_bytes
from turnwire.engine.support.threads.exit_guard import EXIT_GUARD
from turnwire.protocol.errors import Code, TurnwireError, shown

FORMAT_VERSION = 1
MAX_BYTES = 64 * 2**20
INPUT = "cells"
VERSION_KEY, RULESET_KEY, ENCODING_KEY, VOCABULARY_KEY, DIGEST_KEY = (
    f"turnwire.{key}" for key in ("version", "ruleset", "encoding", "vocabulary", "sha256")
)
"""The keys of the model's metadata."""
UNSIGNED = "0" * 64
"""This stands in for the digest while the digest is computed. A file need not have a digest."""
_SILENT = 4
_PROVIDERS = ("CPUExecutionProvider",)


class _Binding:
    """Buffers for a batch of one size. Binding them once saves the session work on every run."""

    def __init__(self, session: Any, layout: Layout, count: int) -> None:
        cells = np.zeros((count, layout.rows, layout.columns, layout.planes), np.uint8)
        rows = np.zeros((count, layout.slots), np.float32)
        self.inputs, self.answers = cells.data.cast("B"), rows.data.cast("B")
        self.io, output = session.io_binding(), session.get_outputs()[0].name
        self.io.bind_input(INPUT, "cpu", 0, np.uint8, cells.shape, cells.ctypes.data)
        self.io.bind_output(output, "cpu", 0, np.float32, rows.shape, rows.ctypes.data)


class _ThreadBindings(threading.local):
    """One thread's bindings, for the layout that it used last."""

    def __init__(self) -> None:
        self.layout: Layout | None = None
        self.by_count: dict[int, _Binding] = {}


class Network:
    """A loaded model, which many threads may run at once. Its errors name its file."""

    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        self._bindings = _ThreadBindings()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, _SILENT
        try:
            with EXIT_GUARD:
                self._session = onnxruntime.InferenceSession(data, options, _PROVIDERS)
            facts = self._session.get_modelmeta().custom_metadata_map
        except Exception:  # onnxruntime's errors have no common base class
            raise self._refusal("it is damaged, or no ONNX model") from None
        if not {VERSION_KEY, RULESET_KEY, ENCODING_KEY} <= facts.keys():
            raise self._refusal("it states no ruleset, so it is no network of Turnwire's")
        if facts[VERSION_KEY] != str(FORMAT_VERSION):
            version = f"version {shown(facts[VERSION_KEY])}"
            raise self._refusal(f"its format is {version}; this Turnwire reads {FORMAT_VERSION}")
        digest = facts.get(DIGEST_KEY)
        if digest and digest != digest_of(data.replace(digest.encode(), UNSIGNED.encode())):
            raise self._refusal("it is damaged: its checksum is wrong")
        self.ruleset: str = facts[RULESET_KEY]
        """The ruleset's name, and the options that the network was trained under."""
        self.encoding: str = facts[ENCODING_KEY]
        try:
            self.vocabulary: Any = json.loads(facts.get(VOCABULARY_KEY, "null"))
            """The extra data that the encoding needs."""
        except (ValueError, RecursionError):
            raise self._refusal("it is damaged: its vocabulary is not JSON") from None

    def require(self, ruleset: str) -> None:
        """Raises an error unless the network was trained for the ruleset of this name."""
        own = self.ruleset.partition(" ")[0]
        if own != ruleset:
            message = f"{shown(self.name, 200)}: it is a network for {shown(own)}, not {ruleset}"
            raise TurnwireError(Code.UNSUPPORTED, message)

    def run(self, layout: Layout, count: int, inputs: bytearray, answers: bytearray) -> None:
        """Evaluates the first `count` inputs, and writes the outputs to `answers`."""
        if layout.encoding != self.encoding:
            raise self._refusal(f"its encoding is {shown(self.encoding)}, not {layout.encoding}")
        own = self._bindings
        if own.layout != layout:
            own.layout, own.by_count = layout, {}
        try:
            with EXIT_GUARD:
                if not (binding := own.by_count.get(count)):
                    binding = own.by_count[count] = _Binding(self._session, layout, count)
                binding.inputs[:] = memoryview(inputs)[: len(binding.inputs)]
                self._session.run_with_iobinding(binding.io)
        except Exception:
            raise self._refusal(f"it does not fit the encoding {layout.encoding}") from None
        memoryview(answers)[: len(binding.answers)] = binding.answers

    def _refusal(self, cause: str) -> TurnwireError:
        return TurnwireError(Code.BAD_FILE, f"{shown(self.name, 200)}: {cause}")


def read_network(path: str | os.PathLike[str]) -> Network:
    return Network(read_bytes(path, MAX_BYTES), os.fspath(path))


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
