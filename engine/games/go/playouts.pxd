from turnwire.engine.games.goban cimport board, layout as g, tactics
from turnwire.engine.games.goban.state cimport GobanState
from turnwire.engine.search.simulation cimport Simulation


cdef class GoSimulation(Simulation):
    cdef g.Board root
    cdef g.Board now
    cdef unsigned char owners[g.POINTS]
    cdef double komi
    cdef bint judged
    cdef bint with_priors

    cdef int _play_out(self) noexcept nogil
