from turnwire.engine.games.belife cimport layout as be, pieces, shifts
from turnwire.engine.games.goban cimport layout as g
from turnwire.engine.games.goban.state cimport Fault, GobanState, board_key


cdef class BelifeState(GobanState):
    cdef be.Position now
    cdef readonly int max_plies

    cdef bint _try(self, int move, be.Position* after) noexcept nogil
    cdef bint _retakes(self, be.Position* after) noexcept nogil
