from turnwire.engine.games.fairy.kernels cimport layout as v
from turnwire.engine.games.fairy.kernels.layout cimport PositionP, RulesP

cdef bint attacks(RulesP rules, PositionP pos, int origin, int target, int side) noexcept nogil
cdef bint is_attacked(RulesP rules, PositionP pos, int square, int side) noexcept nogil
cdef bint is_checked(RulesP rules, PositionP pos, int side) noexcept nogil
cdef bint is_royal(RulesP rules, PositionP pos, int piece) noexcept nogil
cdef bint is_endangered(RulesP rules, PositionP pos, int side) noexcept nogil
cdef bint kings_face(PositionP pos) noexcept nogil
cdef void mark_lines(RulesP rules, PositionP pos, unsigned char* marks) noexcept nogil

cdef bint _is_sheltered(RulesP rules, PositionP pos, int square) noexcept nogil
