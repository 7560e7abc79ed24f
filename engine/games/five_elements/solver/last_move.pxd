cimport cython

from turnwire.engine.games.five_elements.rules cimport cells as c
from turnwire.engine.games.five_elements.rules.board cimport LevelBoard


@cython.final
cdef class LastMoveFilter:
    cdef int count
    cdef int ripe[6]
    cdef int crowd[6]
    cdef int low[6]
    cdef int high[6]

    cdef bint is_possible(self, LevelBoard board) noexcept nogil
    cdef int generate(self, LevelBoard board, int* moves) noexcept nogil
    cdef int sift(self, LevelBoard board, int kind, int* moves, int count) noexcept nogil
    cdef void list_pieces(self, LevelBoard board) noexcept nogil
    cdef int count_of(self, LevelBoard board, int kind, int wear) noexcept nogil
    cdef bint may_merge_later(self, LevelBoard board, int kind) noexcept nogil
    cdef bint may_solve(self, LevelBoard board, int kind) noexcept nogil
    cdef bint may_solve_at(self, LevelBoard board, int kind, int cell) noexcept nogil
    cdef bint may_solve_calmly(self, LevelBoard board, int kind) noexcept nogil
    cdef void expect(self, LevelBoard board, int kind) noexcept nogil
    cdef bint spans_goal(self, LevelBoard board, int kind) noexcept nogil
