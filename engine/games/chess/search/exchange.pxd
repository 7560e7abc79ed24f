from turnwire.engine.games.chess.layout cimport PositionP

cdef int gain_of(PositionP pos, int move) noexcept nogil
cdef bint gains(PositionP pos, int move, int threshold) noexcept nogil
