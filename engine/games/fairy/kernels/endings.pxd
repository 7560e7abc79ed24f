from turnwire.engine.games.fairy.kernels cimport attacks, layout as v, legality
from turnwire.engine.games.fairy.kernels.layout cimport PositionP, RulesP

cdef int goal_value(RulesP rules, PositionP pos) noexcept nogil
cdef bint lacks_material(RulesP rules, PositionP pos, int side) noexcept nogil

cdef int _extinction_value(RulesP rules, PositionP pos) noexcept nogil
cdef bint _is_extinct(RulesP rules, PositionP pos, int side) noexcept nogil
cdef int _flag_value(RulesP rules, PositionP pos) noexcept nogil
cdef bint _has_flag(RulesP rules, PositionP pos, int side) noexcept nogil
cdef bint _can_level_race(RulesP rules, PositionP pos) noexcept nogil
cdef bint _is_full(RulesP rules, PositionP pos) noexcept nogil
cdef bint _has_major_piece(RulesP rules, PositionP pos, int side) noexcept nogil
