from turnwire.engine.games.fairy.kernels cimport attacks, layout as v
from turnwire.engine.games.fairy.kernels.layout cimport PositionP, RulesP

cdef void make(RulesP rules, PositionP pos, int move, PositionP child) noexcept nogil
cdef void play(RulesP rules, PositionP pos, int move, PositionP child) noexcept nogil
cdef void note_checks(RulesP rules, PositionP pos) noexcept nogil
cdef void put(RulesP rules, PositionP pos, int square, int piece) noexcept nogil
cdef int lift(RulesP rules, PositionP pos, int square) noexcept nogil
cdef void offer_en_passant(RulesP rules, PositionP pos, int passed, int passer) noexcept nogil
cdef int wing_of(PositionP pos, int move) noexcept nogil
cdef int castled_king(RulesP rules, int side, int wing) noexcept nogil
cdef int castled_rook(RulesP rules, int side, int wing) noexcept nogil
cdef int enclosed(PositionP pos, int square, int step) noexcept nogil

cdef void _drop(RulesP rules, PositionP pos, int move) noexcept nogil
cdef void _grant_castling(RulesP rules, PositionP pos, int dropped) noexcept nogil
cdef void _castle(RulesP rules, PositionP pos, int move) noexcept nogil
cdef void _step(RulesP rules, PositionP pos, int move) noexcept nogil
cdef void _aim_at_king(RulesP rules, PositionP pos, int rook) noexcept nogil
cdef void _capture(RulesP rules, PositionP pos, int square) noexcept nogil
cdef void _gate(RulesP rules, PositionP pos, int move) noexcept nogil
cdef void _note_double_step(RulesP rules, PositionP pos, int move) noexcept nogil
cdef void _explode(RulesP rules, PositionP pos, int centre) noexcept nogil
cdef void _flip(RulesP rules, PositionP pos, int square) noexcept nogil
cdef void _build_wall(RulesP rules, PositionP pos, int square) noexcept nogil
