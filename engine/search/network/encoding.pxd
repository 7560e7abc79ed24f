from libc.string cimport memset

from turnwire.engine.search.network.leaves cimport *
from turnwire.engine.search.nodes cimport blend
from turnwire.engine.search.simulation cimport Simulation


cdef class Encoding:
    cdef readonly Simulation simulation
    cdef readonly object layout
    cdef int area
    cdef int planes
    cdef int move_slots
    cdef double score_weight
    cdef double scale

    cdef int observe(self, unsigned char* cells) except -1 nogil
    cdef int locate(self, Choice* choices, int count) except -1 nogil
    cdef int unbundle(self, int move, int index) noexcept nogil
    cdef double banked(self) noexcept nogil
    cdef int read(self, unsigned char* cells, Choice* choices) except -1 nogil
    cdef double reward(self, double won, double lead) noexcept nogil
