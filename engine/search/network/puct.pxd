cimport cython
from libc.math cimport logf, sqrtf

from turnwire.engine.search.network cimport leaves, priors
from turnwire.engine.search.network.batch cimport Batch
from turnwire.engine.search.network.encoding cimport Encoding
from turnwire.engine.search.network.replay cimport Replayer
from turnwire.engine.search.nodes cimport *
from turnwire.engine.search.simulation cimport Simulation
from turnwire.engine.search.tree cimport MAX_WEIGHT, Tree
from turnwire.engine.support.signal cimport Signal


@cython.final
cdef class Puct:
    cdef Tree tree
    cdef readonly Batch batch
    cdef readonly Simulation simulation
    cdef Encoding encoding
    cdef Replayer replayer
    cdef object noise
    cdef ChildBlock root
    cdef leaves.Path paths[leaves.ROWS]
    cdef float exploration
    cdef float fpu_reduction

    cpdef void run(self, Signal signal, Signal pause)
    cdef int _gather(self) except -1 nogil
    cdef int _finish(self) except -1
    cdef int _select(self, int place) except -1 nogil
    cdef Node* _choose(self, ChildBlock* block, Node* nodes) noexcept nogil
    cdef int _evaluate(self, leaves.Path* path) except -1 nogil
    cdef void _expand(self, leaves.Path* path, leaves.Query* query) noexcept nogil
    cdef void _prove(self, leaves.Path* path) noexcept nogil
    cdef void _back_up(
        self, leaves.Path* path, double won, double lead, double reward
    ) noexcept nogil


cdef double _seen_by(int player, double share) noexcept nogil
