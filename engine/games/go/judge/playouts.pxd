from turnwire.engine.games.go.judge cimport policy
from turnwire.engine.games.go.judge.zone cimport Zone
from turnwire.engine.games.go.playouts cimport GoSimulation
from turnwire.engine.games.goban cimport board, layout as g, tactics
from turnwire.engine.games.goban.state cimport GobanState
from turnwire.engine.search.simulation cimport Simulation
from turnwire.engine.support.signal cimport Signal


cdef class ZonePlayouts(GoSimulation):
    cdef Zone zone

    cpdef object owner_shares(self, int playouts, Signal signal)
    cdef void play_out(self) noexcept nogil
    cdef int owner(self, int point) noexcept nogil


cdef class Fight(ZonePlayouts):
    cdef int defender
    cdef int stone_count
    cdef short stones[g.POINTS]
    cdef unsigned char focus[g.POINTS]

    cdef bint _is_near_last(self, int point) noexcept nogil
