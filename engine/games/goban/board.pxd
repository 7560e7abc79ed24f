from libc.string cimport memset

from turnwire.engine.games.goban cimport layout as g

cdef void clear(g.Board* b, int size) noexcept nogil
cdef void put(g.Board* b, int point, int colour) noexcept nogil
cdef void lift(g.Board* b, int point) noexcept nogil
cdef bint play(g.Board* b, int point) noexcept nogil
cdef void end_turn(g.Board* b, int point) noexcept nogil
cdef int liberties(g.Board* b, int stone, int* found, int most) noexcept nogil
cdef int find_territory(g.Board* b, unsigned char* owners) noexcept nogil
cdef int list_stones(g.Board* b, short* stones) noexcept nogil

cdef void _set_colour(g.Board* b, int point, int colour) noexcept nogil
cdef void _touch(g.Board* b, int stone, int liberty, int sign) noexcept nogil
cdef void _join(g.Board* b, int chain, int other) noexcept nogil
cdef int _remove(g.Board* b, int stone, short* removed) noexcept nogil
cdef void _capture(g.Board* b, int stone) noexcept nogil
