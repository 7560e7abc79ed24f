cimport cython

from turnwire.engine.games.five_elements.board cimport Board


@cython.final
cdef class Stock:
    cdef int count, in_hand
    cdef int placed[6]
    cdef int held[6]
    cdef int levels[6]
    cdef int ever[6]
    cdef int ever_levels[6]
    cdef int sources[6]
    cdef int passed[6]
    cdef int passed_levels[6]

    cdef void tally(self, Board board) noexcept nogil
    cdef void foresee(self) noexcept nogil
    cdef bint can_drain(self, Board board, int element) noexcept nogil
    cdef int removers(self, Board board, int piece) noexcept nogil
    cdef bint is_lasting(self, Board board, int element) noexcept nogil
    cdef int weight(self, Board board, int piece) noexcept nogil
    cdef int placements_to_make(self, Board board) noexcept nogil
