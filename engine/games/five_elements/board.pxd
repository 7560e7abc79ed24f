cimport cython

from turnwire.engine.games.five_elements.cells cimport CELLS, MAX_MOVES, WORDS


@cython.final
cdef class Moves:
    cdef int codes[MAX_MOVES]


@cython.final
cdef class Board:
    # Fixed for the level.
    cdef object start
    cdef list names
    cdef int stride, size, words, drain, goal, goal_element, goal_level, unwanted, kinds
    cdef int sides[4]
    cdef int shapes[6][4]
    cdef int hand_kind[45]
    cdef unsigned long long floor[WORDS]

    # The position.
    cdef readonly bint solved
    cdef int keeper
    cdef unsigned char hand[45]
    cdef unsigned long long occupied[WORDS]
    cdef unsigned short cells[CELLS]

    # Worked out on demand.
    cdef int spots[256]
    cdef int sums[6]
    cdef int found[18]
    cdef unsigned long long region[WORDS]

    cdef void load(self, Board other) noexcept nogil
    cdef void put(self, int cell, int piece) noexcept nogil
    cdef int take(self, int cell) noexcept nogil
    cdef int survey(self) noexcept nogil
    cdef bint is_free(self, int cell) noexcept nogil
    cdef int walk(self) noexcept nogil
    cdef int generate(self, int* moves) noexcept nogil
    cdef int pushes(self, int* moves) noexcept nogil
    cdef int placements(self, int* moves) noexcept nogil
    cdef int choices(self, int cell, int kind) noexcept nogil
    cpdef void play(self, int move) noexcept nogil
    cdef int act(self, int move) noexcept nogil
    cdef bint is_calm(self, int cell) noexcept nogil
    cdef int pressure(self, int cell) noexcept nogil
    cdef bint falls(self, int cell) noexcept nogil
    cdef bint control(self) noexcept nogil
    cdef bint is_triple(self, int first, int shape) noexcept nogil
    cdef int first_triple(self) noexcept nogil
    cdef void merge(self, int triple) noexcept nogil
    cdef void settle(self, int chosen) noexcept nogil
    cdef bint is_drained(self, int cell) noexcept nogil
    cdef bint wear(self) noexcept nogil
    cdef bint meets_goal(self) noexcept nogil
