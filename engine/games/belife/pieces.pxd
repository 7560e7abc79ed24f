from libc.stdlib cimport abs
from libc.string cimport memset

from turnwire.engine.games.belife.state cimport *
from turnwire.engine.games.goban cimport board
from turnwire.engine.games.goban.layout cimport *


cpdef enum Flaw:  # continues the numbering of `Fault`
    SOUND = 0
    TAKEN = 1
    NOT_YOURS = 16
    NOT_A_MEMBER, IMMOBILE, OFF_LINE, DISCONNECTS, BAD_SWAP, NOT_FOR_HIRE, NO_ENTERPRISE


cdef void clear(State* s, int size) noexcept nogil
cdef void set_free(State* s, int cell, int kind) noexcept nogil
cdef int flaw(State* s, int move) noexcept nogil
cdef bint apply(State* s, int move) noexcept nogil
cdef int list_shifts(State* s, int cell, int* moves) noexcept nogil
cdef bint can_hire(State* s, int cell, int colour) noexcept nogil
cdef void hunt(State* s, int cell, int colour, int kind, Hunt* found) noexcept nogil
cdef void form(State* s, short* cells, int count) noexcept nogil
cdef void unite(State* s, int* members) noexcept nogil
cdef bint are_connected(State* s, int* cells) noexcept nogil

cdef int _shift_flaw(State* s, int origin, int target) noexcept nogil
cdef bint _stays_connected(State* s, int origin, int target) noexcept nogil
cdef void _hand_over(State* s, int origin, int target) noexcept nogil
cdef int _dissolve(State* s, int cell, int colour, short* freed) noexcept nogil
cdef void _extend(Hunt* found, int size, int used, int start, int end) noexcept nogil
cdef void _keep_first(int* first, int* members) noexcept nogil
