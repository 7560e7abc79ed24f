from turnwire.engine.games.belife cimport layout as be, pieces, shifts
from turnwire.engine.games.belife.rules cimport BelifeState
from turnwire.engine.games.goban cimport board, layout as g
from turnwire.engine.search.simulation cimport Simulation
from turnwire.engine.support.intrinsics.rng cimport random_below


cdef class UniformSimulation(Simulation):
    cdef be.Position root
    cdef be.Position now
    cdef unsigned char owners[be.CELLS]
    cdef double komi
    cdef int max_plies

    cdef int choose(self) noexcept nogil
    cdef int add_placements(self, int cell, bint root) except -1 nogil
    cdef int add_shifts(self, int cell) except -1 nogil
    cdef int add_if_safe(self, int move) except -1 nogil
    cdef int add_other(self, int move) except -1 nogil
    cdef bint is_over(self) noexcept nogil
    cdef bint is_safe(self, int move) noexcept nogil
    cdef int _guess_shift(self, int cell, int guess) noexcept nogil
