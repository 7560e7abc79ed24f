cimport cython
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from turnwire.engine.games.fairy.kernels cimport attacks, endings, layout as v, legality, making
from turnwire.engine.games.fairy.kernels.layout cimport PositionP, RulesP
from turnwire.engine.games.fairy.kernels.spelling cimport spell
from turnwire.engine.games.fairy.kernels.tables cimport VariantTables


@cython.final
@cython.no_gc
cdef class VariantPosition:
    cdef VariantTables tables  # keeps `rules` alive
    cdef RulesP rules
    cdef v.Position now
    cdef readonly bytes key
    cdef public int count_limit
    cdef public int count_plies

    cdef VariantPosition after(self, int move)
    cdef void take_key(self)


@cython.final
@cython.no_gc
cdef class LegalMoves:
    cdef readonly VariantPosition position
    cdef readonly list texts
    cdef readonly list mating_drops
    cdef int* moves
    cdef int count

    cdef int find(self, str text) except -2
    cdef int require(self, str text) except -1

cdef bint _is_mate_by_drop(RulesP rules, PositionP pos, int move) noexcept
