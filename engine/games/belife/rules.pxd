from turnwire.engine.games.belife cimport pieces
from turnwire.engine.games.belife.layout cimport *
from turnwire.engine.games.goban.layout cimport *
from turnwire.engine.games.goban.state cimport Fault, GobanState, board_key


cdef class BelifeState(GobanState):
    cdef Position now
    cdef readonly int max_plies

    cdef int pseudo_legal(self, int* moves) noexcept nogil
    cdef int fault(self, int move) noexcept nogil
    cdef void apply(self, int move) noexcept nogil
    cdef unsigned long long key(self) noexcept nogil
    cdef bint finished(self) noexcept nogil

    cdef bint _try(self, int move, Position* after) noexcept nogil
    cdef bint _retakes(self, Position* after) noexcept nogil
