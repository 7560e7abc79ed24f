from libc.stdlib cimport abs
from libc.string cimport memset

from turnwire.engine.games.belife.layout cimport *
from turnwire.engine.games.goban cimport board
from turnwire.engine.games.goban.layout cimport *


cpdef enum Flaw:  # continues the numbering of `Fault`
    SOUND = 0
    TAKEN = 1
    NOT_YOURS = 16
    NOT_A_MEMBER, IMMOBILE, OFF_LINE, DISCONNECTS, BAD_SWAP, NOT_FOR_HIRE, NO_ENTERPRISE


cdef void clear(Position* pos, int size) noexcept nogil
cdef void set_free(Position* pos, int cell, int kind) noexcept nogil
cdef int flaw(Position* pos, int move) noexcept nogil
cdef bint apply(Position* pos, int move) noexcept nogil
cdef int list_shifts(Position* pos, int cell, int* moves) noexcept nogil
cdef bint can_hire(Position* pos, int cell, int colour) noexcept nogil
cdef void find_sets(Position* pos, int cell, int colour, int kind, SetSearch* found) noexcept nogil
cdef void form(Position* pos, short* cells, int count) noexcept nogil
cdef void unite(Position* pos, int* members) noexcept nogil
cdef bint are_connected(Position* pos, int* cells) noexcept nogil

cdef int _shift_flaw(Position* pos, int origin, int target) noexcept nogil
cdef bint _stays_connected(Position* pos, int origin, int target) noexcept nogil
cdef void _move_member(Position* pos, int origin, int target) noexcept nogil
cdef int _dissolve(Position* pos, int cell, int colour, short* freed) noexcept nogil
cdef void _extend(SetSearch* found, int size, int used, int start, int end) noexcept nogil
cdef void _keep_first(int* first, int* members) noexcept nogil
