from libc.stdlib cimport free, realloc
from libc.string cimport memset

from turnwire.engine.search.nodes cimport Node, NodePointer, blend
from turnwire.engine.support.intrinsics.rng cimport Rng


cdef enum:
    KEYS = 1408
    OWNED_CELLS = 625


cdef class Simulation:
    cdef Rng rng
    cdef float exploration
    cdef float rave_fade
    cdef int expand_after
    cdef int keys
    cdef double score_weight
    cdef unsigned char amaf[KEYS]
    cdef int cells
    cdef bint exact
    cdef float owned[OWNED_CELLS]
    cdef int owned_samples
    cdef double won
    cdef double lead
    cdef Node* moves
    cdef int move_count
    cdef int capacity
    cdef void* position
    cdef size_t position_size

    cdef int rewind(self) except -1 nogil
    cdef int mover(self) except -1 nogil
    cdef int list_moves(self, bint root) except -1 nogil
    cdef int advance(self, int move) except -1 nogil
    cdef double playout(self) except -1 nogil

    cdef void record_owners(self) noexcept nogil
    cdef int generate(self, bint root) except -1 nogil
    cdef int add_move(
        self, int move, int key, float wins, float losses, int min_visits
    ) except -1 nogil
    cdef Node* add_blank_moves(self, int count) except NULL nogil
    cdef double reward_for(self, double lead, double scale) noexcept nogil
