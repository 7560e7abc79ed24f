cimport cython
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from turnwire.engine.search.network.leaves cimport Path
from turnwire.engine.search.nodes cimport Node
from turnwire.engine.search.simulation cimport Simulation


cdef enum:
    COPIES = 48
    BUCKETS = 509
    LEAST_MOVES = 2  # a position that takes fewer moves to reach is not worth a copy


@cython.final
cdef class Replayer:
    cdef Simulation simulation
    cdef char* copies
    cdef Node* nodes[COPIES]
    cdef unsigned char places[BUCKETS]
    cdef int oldest

    cdef void forget(self) noexcept nogil
    cdef int reach(self, Path* path) except -1 nogil
    cdef bint _restore(self, Node* node) noexcept nogil
    cdef void _save(self, Node* node) noexcept nogil
