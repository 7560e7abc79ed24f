from turnwire.engine.search.simulation cimport Simulation
from turnwire.engine.support.intrinsics.rng cimport random_below


cdef class PlainSimulation(Simulation):
    cdef object root
    cdef readonly object game
    cdef readonly object names
    cdef object signal
    cdef bint can_unmake

    cdef int rewind(self) except -1 nogil
    cdef int mover(self) except -1 nogil
    cdef int list_moves(self, bint root) except -1 nogil
    cdef int advance(self, int move) except -1 nogil
    cdef double playout(self) except -1 nogil
