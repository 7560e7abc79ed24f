cimport cython
from libc.string cimport memset

from turnwire.engine.games.five_elements.rules cimport cells as c
from turnwire.engine.games.five_elements.rules.board cimport LevelBoard
from turnwire.engine.games.five_elements.rules.cells cimport CELLS, WORDS
from turnwire.engine.games.five_elements.solver.distances cimport PushDistances
from turnwire.engine.games.five_elements.solver.last_move cimport LastMoveFilter
from turnwire.engine.games.five_elements.solver.material cimport Material
from turnwire.engine.support.intrinsics.bits cimport ctz


@cython.final
cdef class LowerBound:
    cdef Material material
    cdef LastMoveFilter last_move
    cdef PushDistances reach
    cdef int size, count, needed
    cdef unsigned char column[CELLS]
    cdef unsigned char row[CELLS]
    cdef int queue[256]
    cdef int elements[256]
    cdef int lifetimes[256]
    cdef unsigned long long seen[WORDS]
    cdef unsigned long long rim[WORDS]
    cdef unsigned long long claimed[WORDS]
    cdef int enough, first_loss
    cdef int due[64]
    cdef unsigned long long dates

    cdef int turns(self, LevelBoard board) noexcept nogil
    cdef int cheap_bound(self, LevelBoard board) noexcept nogil
    cdef int full_bound(self, LevelBoard board, int least) noexcept nogil
    cdef void list_pieces(self, LevelBoard board) noexcept nogil
    cdef int last_moves(self, LevelBoard board, int* moves) noexcept nogil
    cdef int heuristic(self, LevelBoard board, int turns) noexcept nogil
    cdef int distances(self, LevelBoard board) noexcept nogil
    cdef int imbalance(self, LevelBoard board) noexcept nogil
    cdef int by_material(self, LevelBoard board) noexcept nogil
    cdef int by_pushes(self, LevelBoard board) noexcept nogil
    cdef int to_clear(self, LevelBoard board) noexcept nogil
    cdef int to_remove_both(self, LevelBoard board, int one, int other) noexcept nogil
    cdef void list_waits(self, LevelBoard board, int one, int* waits) noexcept nogil
    cdef int to_make(self, LevelBoard board) noexcept nogil
    cdef int to_balance(self, LevelBoard board) noexcept nogil
    cdef int to_harmonise(self, LevelBoard board) noexcept nogil
    cdef int to_generate(self, LevelBoard board, int element) noexcept nogil
    cdef void schedule_losses(self, LevelBoard board, int elements, int worth) noexcept nogil
    cdef void schedule(self, int turns, int worth) noexcept nogil
    cdef int turn_reaching(self, int quota) noexcept nogil
    cdef int lifetime(self, LevelBoard board, int cell) noexcept nogil
    cdef int to_merge(self, LevelBoard board, int cell, int best) noexcept nogil
    cdef int by_groups(self, LevelBoard board) noexcept nogil
    cdef bint flood(self, LevelBoard board, int cell) noexcept nogil
    cdef bint claim(self, LevelBoard board) noexcept nogil

cdef inline int _spread(unsigned char* axis, int a, int b, int d) noexcept nogil
