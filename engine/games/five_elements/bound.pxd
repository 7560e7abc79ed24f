cimport cython

from turnwire.engine.games.five_elements.board cimport Board
from turnwire.engine.games.five_elements.cells cimport CELLS
from turnwire.engine.games.five_elements.stock cimport Stock


@cython.final
cdef class Bound:
    cdef Stock stock
    cdef int size
    cdef unsigned short* apart
    cdef unsigned char column[CELLS]
    cdef unsigned char row[CELLS]
    cdef int group_of[CELLS]
    cdef int queue[256]
    cdef int total

    cdef void measure(self, Board board, int* pairs) noexcept nogil
    cdef int turns(self, Board board) noexcept nogil
    cdef int guess(self, Board board) noexcept nogil
    cdef int imbalance(self, Board board) noexcept nogil
    cdef int by_stock(self, Board board) noexcept nogil
    cdef int by_pushes(self, Board board) noexcept nogil
    cdef int soonest_change(self, Board board, int elements) noexcept nogil
    cdef int fate(self, Board board, int cell, int levels) noexcept nogil
    cdef int gathering(self, Board board, int cell, int best) noexcept nogil
    cdef int by_groups(self, Board board) noexcept nogil
    cdef int flood(self, Board board, int cell) noexcept nogil
    cdef bint claim(self, Board board, int members) noexcept nogil
