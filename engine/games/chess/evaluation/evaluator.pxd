cimport cython
from libc.string cimport memcpy

from turnwire.engine.games.chess.board cimport Board
from turnwire.engine.games.chess.evaluation cimport layers as n
from turnwire.engine.games.chess.evaluation.judge cimport evaluate, reset
from turnwire.engine.games.chess.evaluation.layers cimport JudgeP, WeightsP
from turnwire.engine.games.chess.evaluation.vectors cimport widest


@cython.final
cdef class ChessEvaluator:
    cdef bytearray memory
    cdef WeightsP weights
    cdef int vectors

    cdef void seat(self, JudgeP judge) noexcept
