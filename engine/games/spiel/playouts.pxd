from turnwire.engine.search.simulation cimport KEYS, Simulation
from turnwire.engine.support.intrinsics.dice cimport roll
from turnwire.engine.support.signal cimport Signal


cdef enum:
    LONGEST = 1000  # a playout is drawn after this many plies
    FEW = 32
    MEMORY = 500  # about how many results a move's average keeps


cdef class SpielSimulation(Simulation):
    cdef object root
    cdef readonly object game
    cdef readonly object names
    cdef Signal signal
    cdef int leader
    cdef int longest
    cdef int most_plies
    cdef int few
    cdef int rivals
    cdef int echo
    cdef int last
    cdef int plies
    cdef int root_times[FEW]
    cdef int times[FEW]
    cdef int replies[2][KEYS]
    cdef float merits[2][KEYS]
    cdef float weights[2][KEYS]
    cdef int made[LONGEST]
    cdef int made_keys[LONGEST]
    cdef int made_by[LONGEST]

    cdef int rewind(self) except -1 nogil
    cdef int mover(self) except -1 nogil
    cdef int list_moves(self, bint root) except -1 nogil
    cdef int advance(self, int move) except -1 nogil
    cdef double finish(self) except -1 nogil

    cdef int _key(self, int action) noexcept nogil
    cdef void _note(self, int side, int action) noexcept nogil
    cdef int _offer_all(self, bint root) except -1
    cdef int _choose(self, int side, list legal) except -1
    cdef double _play_out(self) except -1
    cdef void _learn(self) noexcept nogil
