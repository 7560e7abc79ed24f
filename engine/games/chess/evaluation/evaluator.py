"""Loads a network from its file, which has a header and then `Weights` as little-endian shorts."""

import sys
from array import array
from typing import TYPE_CHECKING

import cython

from turnwire.protocol.errors import Code, TurnwireError

if not cython.compiled:
    from turnwire.engine.games.chess.board import Board
    from turnwire.engine.games.chess.evaluation import layers as n
    from turnwire.engine.games.chess.evaluation.nnue import evaluate, reset
    from turnwire.engine.games.chess.evaluation.simd import widest
    from turnwire.engine.support.intrinsics.libc import memcpy

HEADER = b"Turnwire armies network 1\n"
SIMD_PATHS = ("portable", "avx2", "avx512")[: widest() + 1]
"""The SIMD paths that this processor can run, the widest last. All give the same values."""
_CACHE_LINE = 64


class ChessEvaluator:
    if TYPE_CHECKING:
        memory: bytearray
        weights: n.WeightsP
        simd: int

    def __init__(self, data: bytes, simd: str = SIMD_PATHS[len(SIMD_PATHS) - 1]) -> None:
        size = cython.sizeof(n.Weights)
        if not data.startswith(HEADER) or len(data) != len(HEADER) + size:
            raise TurnwireError(Code.BAD_FILE, "that is not version 1 of the armies' network")
        shorts = array("h", data[len(HEADER) :])
        if sys.byteorder == "big":
            shorts.byteswap()
        first = (n.ROWS + 1) * n.WIDTH
        if max(map(abs, shorts[first : first + 2 * n.HEADS * n.WIDTH])) > n.MOST_HEAD:
            raise TurnwireError(Code.BAD_FILE, "the armies' network has a weight out of range")
        self.memory, self.simd = bytearray(size + _CACHE_LINE), SIMD_PATHS.index(simd)
        start = cython.cast(cython.p_char, self.memory)
        padding: cython.int = -cython.cast(cython.size_t, start) % _CACHE_LINE
        self.weights = cython.cast(n.WeightsP, start + padding)
        native: bytes = shorts.tobytes()
        memcpy(self.weights, cython.cast(cython.p_char, native), size)

    def attach(self, nnue: n.NnueStateP) -> cython.void:
        """Points a thread's state at these weights. That state must not outlive the evaluator."""
        nnue.weights, nnue.simd = self.weights, self.simd
        reset(nnue)

    def values(self, boards: list[Board]) -> list[int]:
        """Returns the mover's value of each board, updating incrementally. Armies must not vary."""
        nnue = cython.declare(n.NnueState)
        board: Board
        self.attach(cython.address(nnue))
        values = []
        for board in boards:
            if board is None or board.in_setup:
                raise ValueError("a position without kings has no value")
            values.append(evaluate(cython.address(nnue), board.present()))
        return values
