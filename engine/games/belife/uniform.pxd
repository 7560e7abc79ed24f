from turnwire.engine.games.belife cimport pieces
from turnwire.engine.games.belife.layout cimport *
from turnwire.engine.games.belife.rules cimport BelifeState
from turnwire.engine.games.goban cimport board
from turnwire.engine.games.goban.layout cimport *
from turnwire.engine.search.simulation cimport Simulation
from turnwire.engine.support.intrinsics.rng cimport random_below


cdef class UniformSimulation(Simulation):
    cdef Position root
    cdef Position now
    cdef unsigned char owners[CELLS]
    cdef double komi
    cdef int max_plies

    cdef int rewind(self) except -1 nogil
    cdef int mover(self) except -1 nogil
    cdef int list_moves(self, bint root) except -1 nogil
    cdef int advance(self, int move) except -1 nogil
    cdef double playout(self) except -1 nogil
    cdef void record_owners(self) noexcept nogil

    cdef int choose(self) noexcept nogil
    cdef int add_placements(self, int cell, bint root) except -1 nogil
    cdef int add_other(self, int move) except -1 nogil
    cdef bint _over(self) noexcept nogil
    cdef bint is_safe(self, int move) noexcept nogil
    cdef int _guess_shift(self, int cell, int guess) noexcept nogil
