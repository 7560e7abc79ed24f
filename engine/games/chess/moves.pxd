from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.layout cimport Bitboard, MoveP, PositionP
from turnwire.engine.games.chess.position cimport is_attacked, spares_king
from turnwire.engine.support.intrinsics.bits cimport ctz, popcount

cdef int generate(PositionP pos, MoveP moves, int kinds, Bitboard origins) noexcept nogil
cdef bint is_legal(PositionP pos, int move) noexcept nogil

cdef inline Bitboard _check_mask(PositionP pos) noexcept nogil
cdef Bitboard _pin_mask(PositionP pos, int origin) noexcept nogil
cdef inline int _add_strides(
    MoveP moves, int count, Bitboard targets, int delta, int move_type
) noexcept nogil
cdef int _add_promotions(
    PositionP pos, MoveP moves, int count, Bitboard targets, int delta
) noexcept nogil
cdef inline int _add_pawns(
    PositionP pos, MoveP moves, int count, int kinds, Bitboard pawns, Bitboard allowed
) noexcept nogil
cdef int _add_en_passant(PositionP pos, MoveP moves, int count, Bitboard pawns) noexcept nogil
cdef inline int _add_officers(
    PositionP pos, MoveP moves, int count, int slot, Bitboard origins, Bitboard allowed
) noexcept nogil
cdef inline int _add_king_steps(
    PositionP pos, MoveP moves, int count, Bitboard wanted
) noexcept nogil
cdef inline Bitboard _span(int one, int other) noexcept nogil
cdef int _add_shuffled_castling(PositionP pos, MoveP moves, int count) noexcept nogil
cdef inline int _add_castling(PositionP pos, MoveP moves, int count) noexcept nogil
