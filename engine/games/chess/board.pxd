cimport cython

from turnwire.engine.games.chess.layout cimport Position, PositionP


@cython.final
cdef class Board:
    cdef Position* line  # every position of the game, the present one last
    cdef int length
    cdef int capacity
    cdef Position blank  # only the rules

    cdef PositionP present(self) except NULL
    cdef PositionP reserve(self, int length) except NULL
    cdef int find(self, str move) except -1
    cdef int repetitions(self) noexcept

cpdef str spell(int move)
