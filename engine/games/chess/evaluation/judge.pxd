from turnwire.engine.games.chess.evaluation.terms cimport StructureP, WeightsP
from turnwire.engine.games.chess.layout cimport PositionP

cdef int evaluate(PositionP pos, WeightsP weights, StructureP cache) noexcept nogil
cdef int count_terms(PositionP pos, WeightsP weights, int* counts) noexcept nogil
