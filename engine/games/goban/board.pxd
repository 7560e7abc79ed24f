from libc.string cimport memset

from turnwire.engine.games.goban.layout cimport *

cdef void clear(Board* b, int size) noexcept nogil
cdef void put(Board* b, int point, int colour) noexcept nogil
cdef void lift(Board* b, int point) noexcept nogil
cdef bint play(Board* b, int point) noexcept nogil
cdef void end_turn(Board* b, int point) noexcept nogil
cdef int liberties(Board* b, int stone, int* found, int most) noexcept nogil
cdef int find_territory(Board* b, unsigned char* owners) noexcept nogil

cdef void _set_colour(Board* b, int point, int colour) noexcept nogil
cdef void _touch(Board* b, int stone, int liberty, int sign) noexcept nogil
cdef void _join(Board* b, int chain, int other) noexcept nogil
cdef int _remove(Board* b, int stone, short* removed) noexcept nogil
cdef void _capture(Board* b, int stone) noexcept nogil
