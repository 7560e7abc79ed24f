from libc.string cimport memmove, memset

from turnwire.engine.games.fairy.kernels cimport attacks, layout as v, making, moves
from turnwire.engine.games.fairy.kernels.layout cimport MoveListP, PositionP, RulesP

cdef void generate(RulesP rules, PositionP pos, MoveListP found) noexcept nogil
cdef bint is_capture(PositionP pos, int move) noexcept nogil

cdef void _keep_safe(RulesP rules, PositionP pos, MoveListP found) noexcept nogil
cdef bint _is_safe(RulesP rules, PositionP pos, int move) noexcept nogil
cdef bint _is_exposed(RulesP rules, PositionP pos, int side) noexcept nogil
cdef bint _may_castle(RulesP rules, PositionP pos, int wing) noexcept nogil
cdef bint _breaks_makpong(RulesP rules, PositionP pos, int target) noexcept nogil
cdef bint _threatens(RulesP rules, PositionP pos, int origin) noexcept nogil
cdef void _keep_compulsory(RulesP rules, PositionP pos, MoveListP found) noexcept nogil
cdef void _add_pass(RulesP rules, PositionP pos, MoveListP found) noexcept nogil
cdef void _add_gating(RulesP rules, PositionP pos, int move, MoveListP found) noexcept nogil
cdef void _add_gated(RulesP rules, PositionP pos, int move, MoveListP found) noexcept nogil
cdef void _add_walls(RulesP rules, PositionP pos, int move, MoveListP found) noexcept nogil
