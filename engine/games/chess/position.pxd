from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.attacks cimport splitmix
from turnwire.engine.games.chess.layout cimport Bitboard, Key, PositionP
from turnwire.engine.support.intrinsics.bits cimport ctz, popcount

cdef bint is_attacked(PositionP pos, int square, int by, Bitboard blockers) noexcept nogil
cdef bint spares_king(PositionP pos, int origin, int target, int victim) noexcept nogil
cdef void init_position(PositionP pos) noexcept nogil
cdef Key key_after(PositionP pos, int move) noexcept nogil
cdef void make(PositionP pos, int move, PositionP child) noexcept nogil
cdef void make_null(PositionP pos, PositionP child) noexcept nogil
cdef bint is_material_draw(PositionP pos) noexcept nogil

cdef inline void _toggle(PositionP pos, int piece, int square) noexcept nogil
cdef inline void _lift(PositionP pos, int square) noexcept nogil
cdef inline void _put(PositionP pos, int piece, int square) noexcept nogil
cdef inline void _find_checks_and_pins(PositionP pos) noexcept nogil
cdef void _set_en_passant(PositionP pos) noexcept nogil
cdef inline Key _en_passant_key(PositionP pos) noexcept nogil
cdef inline void _pass_turn(PositionP pos, PositionP child) noexcept nogil
cdef inline void _update_castling(
    PositionP pos, int origin, int target, PositionP child
) noexcept nogil
cdef void _castle(PositionP pos, int origin, int target, PositionP child) noexcept nogil
