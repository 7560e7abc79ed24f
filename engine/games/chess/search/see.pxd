from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.layout cimport Bitboard, PositionP
from turnwire.engine.support.intrinsics.bits cimport ctz

cdef int capture_value(PositionP pos, int move) noexcept nogil
cdef bint see_ge(PositionP pos, int move, int threshold) noexcept nogil

cdef inline int _least_attacker(
    PositionP pos, int colour, int target, Bitboard occupied
) noexcept nogil
