cimport cython
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memmove

from turnwire.engine.search.nodes cimport *
from turnwire.engine.support.intrinsics.atomic cimport fetch_add, load, store, swap
from turnwire.engine.support.signal cimport Signal


cdef enum:
    MOST_VISITS = 2000000000
    MOST_WEIGHT = 1000000  # beyond this, a float could not register one more playout


@cython.final
cdef class Tree:
    cdef Node* pool
    cdef Node* roots
    cdef Tally* tallies
    cdef int width
    cdef int mover
    cdef int inherited
    cdef int budget
    cdef int started
    cdef object lock
    cdef readonly int capacity
    cdef readonly int used
    cdef int overflowed
    cdef readonly int deepest

    cpdef bint is_full(self) noexcept nogil
    cpdef void sweep(self, int least_visits, Signal signal)
    cdef int plant(self, Node* moves, int count, int mover) except -1
    cdef Brood* brood(self, int index) noexcept nogil
    cdef int ticket(self) noexcept nogil
    cdef Brood* expand(self, Node* leaf, Node* children, int count, int mover) noexcept nogil
    cdef void tally(self, Node* root, int depth, double won, double lead) noexcept nogil
    cdef object standing(self, int place, float estimate)
    cdef void _keep(self, Node* nodes, int count, int least_visits) noexcept nogil
