cimport cython

from turnwire.engine.games.chess.evaluation.terms cimport Weights


@cython.final
cdef class Evaluator:
    cdef Weights weights[3]
