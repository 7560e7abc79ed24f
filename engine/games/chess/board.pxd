cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc

from turnwire.engine.games.chess cimport layout as c, position
from turnwire.engine.games.chess.attacks cimport army_tables
from turnwire.engine.games.chess.layout cimport Position, PositionP
from turnwire.engine.games.chess.moves cimport generate
from turnwire.engine.support.intrinsics.bits cimport popcount
from turnwire.engine.support.signal cimport Signal


@cython.final
cdef class Board:
    cdef Position* line  # every position of the game, with the current one last
    cdef int length
    cdef int capacity
    cdef Position blank  # a position that holds only the rules
    cdef str found_move  # the legal move that was last looked for in the current position
    cdef int found_code

    cdef PositionP present(self) except NULL
    cdef PositionP reserve(self, int length) except NULL
    cdef int find(self, str move) except -1
    cdef int repetitions(self) noexcept

cdef list _SPELLINGS

cpdef str spell(int move)
cdef int _read_square(str move, int at) except -2
cdef long long _perft(PositionP pos, int depth, Signal signal) noexcept nogil
