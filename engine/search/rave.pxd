cimport cython
from libc.math cimport logf, sqrtf
from libc.string cimport memset

from turnwire.engine.search.nodes cimport *
from turnwire.engine.search.simulation cimport Simulation
from turnwire.engine.search.tree cimport MAX_WEIGHT, Tree
from turnwire.engine.support.intrinsics.atomic cimport load, swap
from turnwire.engine.support.signal cimport Signal


cdef enum:
    MAX_DEPTH = 256


@cython.final
cdef class Rave:
    cdef Tree tree
    cdef readonly Simulation simulation
    cdef bint sample_owners

    cpdef void run(self, Signal signal, Signal pause)
    cdef int _select(self, Step* path, int visits) except -1 nogil
    cdef double _evaluate(self) except -1 nogil
    cdef void _back_up(self, Step* path, int depth, double reward) noexcept nogil


cdef float _estimate(Node* node, float rave_fade) noexcept nogil
cdef Node* _choose(Simulation simulation, Step* step, int visits) noexcept nogil
cdef void _learn(Simulation simulation, Step* step, float reward) noexcept nogil
