from turnwire.engine.games.belife cimport pieces
from turnwire.engine.games.belife.layout cimport *
from turnwire.engine.games.belife.uniform cimport UniformSimulation
from turnwire.engine.games.goban cimport tactics
from turnwire.engine.games.goban.layout cimport *
from turnwire.engine.support.intrinsics.bits cimport popcount
from turnwire.engine.support.intrinsics.rng cimport random_below


cdef class InformedSimulation(UniformSimulation):
    cdef int plans[3]

    cdef int rewind(self) except -1 nogil
    cdef int choose(self) noexcept nogil
    cdef int add_placements(self, int cell, bint root) except -1 nogil
    cdef int add_other(self, int move) except -1 nogil

    cdef int _pick(self) noexcept nogil
    cdef int _placement(self, int cell) noexcept nogil
    cdef int _best_kind(self, int cell, SetSearch* found) noexcept nogil
    cdef int _one_of(self, int kinds) noexcept nogil
    cdef int _hire(self, int cell) noexcept nogil
    cdef int _hire_nearby(self) noexcept nogil
    cdef int _hire_anywhere(self) noexcept nogil


cdef bint _is_inside(Board* b, int cell, int colour) noexcept nogil
