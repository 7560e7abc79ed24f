from turnwire.engine.games.goban cimport board, layout as g
from turnwire.engine.games.goban.state cimport Fault, GobanState, board_key


cdef class GoState(GobanState):
    cdef g.Board goban
    cdef bint superko
    cdef bint situational
    cdef bint suicide

    cdef unsigned long long _key_of(self, g.Board* b) noexcept nogil
    cpdef bint set_ko(self, int point, int colour)
