from turnwire.engine.games.belife cimport layout as be, pieces
from turnwire.engine.games.belife.uniform cimport UniformSimulation
from turnwire.engine.games.goban cimport layout as g, tactics
from turnwire.engine.support.intrinsics.bits cimport popcount
from turnwire.engine.support.intrinsics.rng cimport random_below


cdef class InformedSimulation(UniformSimulation):
    cdef int plans[3]

    cdef int _pick(self) noexcept nogil
    cdef int _placement(self, int cell) noexcept nogil
    cdef int _best_kind(self, int cell, be.SetSearch* found) noexcept nogil
    cdef int _one_of(self, int kinds) noexcept nogil
    cdef int _hire(self, int cell) noexcept nogil
    cdef int _hire_nearby(self) noexcept nogil
    cdef int _hire_anywhere(self) noexcept nogil


cdef bint _is_inside(g.Board* b, int cell, int colour) noexcept nogil
