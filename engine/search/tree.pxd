cimport cython
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memmove

from turnwire.engine.search.nodes cimport *
from turnwire.engine.support.intrinsics.atomic cimport fetch_add, load, store, swap
from turnwire.engine.support.signal cimport Signal


cdef enum:
    MAX_VISITS = 2000000000
    MAX_WEIGHT = 1000000  # beyond this, a float could not register one more playout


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
    cpdef void compact(self, int least_visits, Signal signal)
    cdef int set_root(self, Node* moves, int count, int mover) except -1
    cdef ChildBlock* block(self, int index) noexcept nogil
    cdef int begin_playout(self) noexcept nogil
    cdef ChildBlock* expand(self, Node* leaf, Node* children, int count, int mover) noexcept nogil
    cdef void tally(self, Node* root, int depth, double won, double lead) noexcept nogil
    cdef object stats(self, int place, float estimate)
    cdef void _keep(self, Node* nodes, int count, int least_visits) noexcept nogil
