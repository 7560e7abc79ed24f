from turnwire.engine.games.goban cimport board
from turnwire.engine.games.goban.layout cimport *
from turnwire.engine.games.goban.state cimport Fault, GobanState, board_key


cdef class GoState(GobanState):
    cdef Board goban
    cdef bint superko
    cdef bint situational
    cdef bint suicide

    cdef int pseudo_legal(self, int* moves) noexcept nogil
    cdef int fault(self, int move) noexcept nogil
    cdef unsigned long long key(self) noexcept nogil
    cdef unsigned long long _key_of(self, Board* b) noexcept nogil
    cpdef bint set_ko(self, int point, int colour)
