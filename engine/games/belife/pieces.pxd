from libc.stdlib cimport abs
from libc.string cimport memset

from turnwire.engine.games.belife cimport layout as be
from turnwire.engine.games.goban cimport board, layout as g


cpdef enum Flaw:  # continues the numbering of `Fault`
    SOUND = 0
    TAKEN = 1
    NOT_YOURS = 16
    NOT_A_MEMBER, IMMOBILE, OFF_LINE, DISCONNECTS, BAD_SWAP, NOT_FOR_HIRE, NO_ENTERPRISE


cdef void clear(be.Position* pos, int size) noexcept nogil
cdef void set_free(be.Position* pos, int cell, int kind) noexcept nogil
cdef int flaw(be.Position* pos, int move) noexcept nogil
cdef bint apply(be.Position* pos, int move) noexcept nogil
cdef bint can_hire(be.Position* pos, int cell, int colour) noexcept nogil
cdef void find_sets(
    be.Position* pos, int cell, int colour, int kind, be.SetSearch* found
) noexcept nogil
cdef void form(be.Position* pos, short* cells, int count) noexcept nogil
cdef void unite(be.Position* pos, int* members) noexcept nogil
cdef bint are_connected(be.Position* pos, int* cells) noexcept nogil

cdef int _shift_flaw(be.Position* pos, int origin, int target) noexcept nogil
cdef bint _stays_connected(be.Position* pos, int origin, int target) noexcept nogil
cdef void _move_member(be.Position* pos, int origin, int target) noexcept nogil
cdef int _dissolve(be.Position* pos, int cell, int colour, short* freed) noexcept nogil
cdef void _extend(be.SetSearch* found, int size, int used, int start, int end) noexcept nogil
cdef void _keep_first(int* first, int* members) noexcept nogil
