cimport cython
from libc.string cimport memcpy

from turnwire.engine.games.chess.board cimport Board
from turnwire.engine.games.chess.evaluation cimport layers as n
from turnwire.engine.games.chess.evaluation.layers cimport NnueStateP, WeightsP
from turnwire.engine.games.chess.evaluation.nnue cimport evaluate, reset
from turnwire.engine.games.chess.evaluation.simd cimport widest


@cython.final
cdef class ChessEvaluator:
    cdef bytearray memory
    cdef WeightsP weights
    cdef int simd

    cdef void attach(self, NnueStateP nnue) noexcept
