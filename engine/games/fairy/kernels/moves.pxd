from libc.string cimport memset

from turnwire.engine.games.fairy.kernels cimport layout as v, making
from turnwire.engine.games.fairy.kernels.layout cimport MoveListP, PositionP, RulesP

cdef void add_candidates(RulesP rules, PositionP pos, MoveListP found) noexcept nogil
cdef void add_steps(RulesP rules, PositionP pos, int origin, MoveListP found) noexcept nogil

cdef inline void _add_arrivals(RulesP rules, PositionP pos, int move, MoveListP found) noexcept nogil
cdef void _add_promotions(RulesP rules, PositionP pos, int move, MoveListP found) noexcept nogil
cdef void _add_sittuyin_promotions(
    RulesP rules, PositionP pos, int origin, MoveListP found
) noexcept nogil
cdef void _add_drops(RulesP rules, PositionP pos, int piece, MoveListP found) noexcept nogil
cdef bint _suits_stone(RulesP rules, PositionP pos, int square) noexcept nogil
cdef bint _leaves_bishops_room(RulesP rules, PositionP pos, int piece, int target) noexcept nogil
cdef void _add_castling(RulesP rules, PositionP pos, int wing, MoveListP found) noexcept nogil
