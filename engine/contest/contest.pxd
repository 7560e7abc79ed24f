cimport cython


@cython.final
cdef class Contest:
    cdef public object game, terms, players, clocks, outcome, ruling, turn, phase
    cdef public list plies, offers, closed_offers
    cdef public object book
    cdef public bint has_played_on
    cdef public double deadline
    cdef public object _marking, _since
    cdef public double _used
    cdef double _allowed
    cdef dict _absent, _longest

    cpdef start(self, double now)
    cpdef pause(self, double now)
    cpdef _enter(self, phase, double now)
    cdef double _elapsed(self, double now)
    cdef _phase_of_board(self)

cdef object _PLAYING, _JUDGING, _MARKING, _OVER
