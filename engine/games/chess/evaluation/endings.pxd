from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.layout cimport PositionP
from turnwire.engine.support.intrinsics.bits cimport ctz, popcount

cdef int against_bare_king(PositionP pos, int strong, int guess) noexcept nogil

cdef int _distance(int a, int b) noexcept nogil
cdef bint _cannot_mate(PositionP pos, int strong) noexcept nogil
cdef int _progress(PositionP pos, int strong) noexcept nogil
