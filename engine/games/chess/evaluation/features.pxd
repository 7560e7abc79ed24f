from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.evaluation cimport layers as n
from turnwire.engine.games.chess.evaluation.layers cimport AttacksP
from turnwire.engine.games.chess.layout cimport Bitboard, PositionP
from turnwire.engine.support.intrinsics.bits cimport ctz, popcount

cdef void attack_features(PositionP pos, unsigned char* out) noexcept nogil

cdef inline int _bits(Bitboard one, Bitboard two, Bitboard four, Bitboard eight) noexcept nogil
cdef inline void _mobility(
    PositionP pos, int colour, AttacksP us, AttacksP them, unsigned char* out
) noexcept nogil
cdef inline void _threats(
    PositionP pos, int colour, AttacksP us, AttacksP them, unsigned char* out
) noexcept nogil
cdef inline void _king_safety(
    PositionP pos, int colour, AttacksP us, AttacksP them, unsigned char* out
) noexcept nogil
cdef inline void _passers(
    PositionP pos, int colour, AttacksP us, AttacksP them, unsigned char* out
) noexcept nogil
cdef inline void _prospects(
    PositionP pos, int colour, AttacksP us, AttacksP them, unsigned char* out
) noexcept nogil
