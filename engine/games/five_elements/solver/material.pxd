cimport cython

from turnwire.engine.games.five_elements.rules cimport cells as c
from turnwire.engine.games.five_elements.rules.board cimport LevelBoard


@cython.final
cdef class Material:
    cdef int in_hand
    cdef unsigned char hand[45]
    cdef int shares[128]
    cdef int placed[6]
    cdef int held[6]
    cdef int levels[6]
    cdef int ever[6]
    cdef int ever_levels[6]
    cdef int sources[6]
    cdef int passed[6]
    cdef int passed_levels[6]

    cdef bint tally(self, LevelBoard board) noexcept nogil
    cdef bint is_current(self, LevelBoard board) noexcept nogil
    cdef void propagate(self) noexcept nogil
    cdef bint can_drain(self, LevelBoard board, int element) noexcept nogil
    cdef int drainers(self, LevelBoard board, int element) noexcept nogil
    cdef int removers(self, LevelBoard board, int piece) noexcept nogil
    cdef bint is_lasting(self, LevelBoard board, int element) noexcept nogil
    cdef int weight(self, int piece) noexcept nogil
    cdef int placements_to_make(self, LevelBoard board) noexcept nogil
