cimport cython
from libc.stdlib cimport free, malloc

from turnwire.engine.games.five_elements.rules cimport cells as c
from turnwire.engine.games.five_elements.rules.board cimport LevelBoard


@cython.final
cdef class PushDistances:
    cdef int size
    cdef unsigned short* apart
    cdef unsigned short* onto
    cdef unsigned short* beside

    cdef void measure_apart(self, LevelBoard board, int* pairs) noexcept nogil
    cdef void measure_from(self, LevelBoard board, int start, int* queue) noexcept nogil
    cdef int both(self, int one, int its, int other, int others) noexcept nogil
    cdef int relay(self, int hub, int first, int second) noexcept nogil
