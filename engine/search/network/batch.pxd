cimport cython
from libc.math cimport expf, fabsf
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memset

from turnwire.engine.search.network.cache cimport Cache
from turnwire.engine.search.network.encoding cimport Encoding
from turnwire.engine.search.network.leaves cimport *
from turnwire.engine.search.simulation cimport Simulation


@cython.final
cdef class Batch:
    cdef Encoding encoding
    cdef Simulation simulation
    cdef Cache cache
    cdef object network
    cdef object buffers
    cdef unsigned char* plain
    cdef unsigned char* inputs
    cdef float* answers
    cdef int* turned
    cdef Key* factors
    cdef int symmetries
    cdef int slots
    cdef int ownership
    cdef Key salt
    cdef bint sample_owners
    cdef Query queries[ROWS]
    cdef int waiting
    cdef Choice* choices
    cdef Choice* kept
    cdef int capacity
    cdef readonly long long evaluated

    cdef Query* add(self) except NULL nogil
    cdef void clear(self) noexcept nogil
    cdef int evaluate(self) except -1
    cdef Query* answer(self, int row) noexcept nogil
    cdef int keep_plausible(self, Query* query) noexcept nogil
    cdef int _make_room(self, Query* query) except -1 nogil
    cdef void _set_key(self, Query* query) noexcept nogil
    cdef void _read(self, Query* query, float* answer) noexcept nogil


cdef Key _mix(Key bits) noexcept nogil
cdef float _clamp(float value, float bound) noexcept nogil
