from turnwire.engine.games.goban cimport board, tactics
from turnwire.engine.games.goban.layout cimport *
from turnwire.engine.games.goban.state cimport GobanState
from turnwire.engine.search.simulation cimport Simulation
from turnwire.engine.support.intrinsics.rng cimport Rng


cdef class GoSimulation(Simulation):
    cdef Board root
    cdef Board now
    cdef unsigned char owners[POINTS]
    cdef double komi
    cdef bint judged

    cdef int rewind(self) except -1 nogil
    cdef int mover(self) except -1 nogil
    cdef int list_moves(self, bint root) except -1 nogil
    cdef int advance(self, int move) except -1 nogil
    cdef double playout(self) except -1 nogil
    cdef void record_owners(self) noexcept nogil

    cdef int _play_out(self) noexcept nogil
