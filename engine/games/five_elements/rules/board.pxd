cimport cython
from libc.string cimport memcpy, memset

from turnwire.engine.games.five_elements.rules cimport cells as c
from turnwire.engine.games.five_elements.rules.cells cimport CELLS, MAX_MOVES, WORDS
from turnwire.engine.support.intrinsics.bits cimport ctz, popcount


@cython.final
cdef class Moves:
    cdef int codes[MAX_MOVES]


@cython.final
cdef class LevelBoard:
    # These are fixed for the level.
    cdef object start
    cdef list names
    cdef int stride, size, words, drain, goal, goal_element, goal_level, unwanted, kinds
    cdef int sides[4]
    cdef int shapes[6][4]
    cdef int ways[18][3]
    cdef int hand_kind[45]
    cdef unsigned long long floor[WORDS]

    # The position.
    cdef readonly bint solved
    cdef readonly int keeper
    cdef unsigned char hand[45]
    cdef unsigned long long occupied[WORDS]
    cdef unsigned short cells[CELLS]

    # These are updated as pieces come and go.
    cdef int counts[6]  # pieces on the board, by element
    cdef int sums[6]  # the sum of their levels
    cdef unsigned long long wearing[WORDS]  # at least the pieces that are worn or being drained
    cdef unsigned long long region[WORDS]  # connected cells that the keeper can reach
    cdef bint walked  # whether `region` is complete

    # These are scratch lists, filled on demand.
    cdef int spots[256]
    cdef int found[18]

    cdef void load(self, LevelBoard other) noexcept nogil
    cdef void empty(self) noexcept nogil
    cdef void note_draining(self, int cell, int near) noexcept nogil
    cdef void put(self, int cell, int piece) noexcept nogil
    cdef int take(self, int cell) noexcept nogil
    cdef int list_pieces(self) noexcept nogil
    cdef int around(self, int cell) noexcept nogil
    cdef int walk(self) noexcept nogil
    cdef void flood(self) noexcept nogil
    cdef void push(self, int cell, int to) noexcept nogil
    cdef bint is_bridge(self, int cell) noexcept nogil
    cdef int generate(self, int* moves) noexcept nogil
    cdef int pushes(self, int* moves) noexcept nogil
    cdef int placements(self, int* moves, int slot) noexcept nogil
    cdef int choices(self, int cell, int kind) noexcept nogil
    cpdef void play(self, int move) noexcept nogil
    cdef int act(self, int move) noexcept nogil
    cdef bint is_opposed(self, int cell) noexcept nogil
    cdef int losses(self, int cell) noexcept nogil
    cdef bint control(self, int cell) noexcept nogil
    cdef int twins(self, int cell, int kind) noexcept nogil
    cdef int triples(self, int cell) noexcept nogil
    cdef bint is_triple(self, int first, int shape) noexcept nogil
    cdef int first_triple(self) noexcept nogil
    cdef int merge(self, int triple) noexcept nogil
    cdef void settle_from(self, int cell, int chosen) noexcept nogil
    cdef void settle_spent(self, int spent) noexcept nogil
    cdef bint is_still(self) noexcept nogil
    cdef bint is_drained(self, int cell) noexcept nogil
    cdef int wear(self) noexcept nogil
    cdef bint meets_goal(self) noexcept nogil
