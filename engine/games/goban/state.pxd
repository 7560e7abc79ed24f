from libc.stdlib cimport free, malloc, realloc
from libc.string cimport memcpy, memset

from turnwire.engine.games.goban cimport board, layout as g
from turnwire.engine.support.signal cimport Signal


cpdef enum Fault:
    LEGAL, OCCUPIED, SUICIDE, KO, REPETITION


cdef enum:
    MAX_MOVES = 10000  # above the count in any position of either game
    BUCKETS = 1024
    CHECKPOINT = 256
    SET_TURN = -1


cdef struct Entry:
    unsigned long long key  # of the board after the move
    int earlier  # the last entry before this one in the same bucket, or -1
    int move
    int colour


ctypedef Entry* EntryPointer


cdef class GobanState:
    cdef g.Board* board
    cdef char* raw
    cdef size_t raw_size
    cdef Entry* entries
    cdef int length
    cdef int capacity
    cdef int buckets[BUCKETS]
    cdef list checkpoints

    cdef int pseudo_legal(self, int* moves) noexcept nogil
    cdef int fault(self, int move) noexcept nogil
    cdef void apply(self, int move) noexcept nogil
    cdef unsigned long long key(self) noexcept nogil
    cdef bint finished(self) noexcept nogil

    cpdef long long perft(self, int depth, Signal signal) except -1
    cdef bint has_occurred(self, unsigned long long key) noexcept nogil
    cdef int _legal(self, int* moves) noexcept nogil
    cdef void _step(self, int move, int colour) noexcept nogil
    cdef void _push(self, int move, int colour) noexcept nogil
    cdef void _pop(self) noexcept nogil
    cdef long long _leaves(self, int depth, Signal signal) except -1 nogil
    cdef int _reserve(self, int more) except -1


cdef unsigned long long board_key(g.Board* b, unsigned char* kinds) noexcept nogil
