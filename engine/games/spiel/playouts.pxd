from turnwire.engine.search.simulation cimport KEYS, Simulation
from turnwire.engine.support.intrinsics.rng cimport random_below
from turnwire.engine.support.signal cimport Signal


cdef enum:
    LONGEST = 1000  # a playout is drawn after this many plies
    FEW = 32  # with at most this many actions, each use of one has its own RAVE key
    RIVALS = 3  # the random moves that compete for each move of a playout
    REPLY_PERCENT = 80  # how often a playout repeats a good reply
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
    cdef int last
    cdef int plies
    cdef int root_times[FEW]
    cdef int times[FEW]
    cdef int replies[2][KEYS]
    cdef float values[2][KEYS]
    cdef float weights[2][KEYS]
    cdef int made[LONGEST]
    cdef int made_keys[LONGEST]
    cdef int made_by[LONGEST]

    cdef int _key(self, int action) noexcept nogil
    cdef void _record_move(self, int side, int action) noexcept nogil
    cdef int _add_all(self, bint root) except -1
    cdef int _choose(self, int side, list legal) except -1
    cdef double _play_out(self) except -1
    cdef void _learn(self) noexcept nogil
