from turnwire.engine.games.chess.layout cimport Bitboard, MoveP, PositionP

cdef int generate(PositionP pos, MoveP moves, int kinds, Bitboard origins) noexcept nogil
cdef bint is_legal(PositionP pos, int move) noexcept nogil
