from libc.stdlib cimport abs
from libc.string cimport memset

from turnwire.engine.games.goban cimport board
from turnwire.engine.games.goban.layout cimport *
from turnwire.engine.support.intrinsics.rng cimport Rng, random_below


cdef bint is_eye(Board* b, int point, int colour) noexcept nogil
cdef bint is_sensible(Board* b, int point) noexcept nogil
cdef bint may_play(Board* b, int point) noexcept nogil
cdef bint is_bad_self_atari(Board* b, int point) noexcept nogil
cdef int libs_after(Board* b, int point, int colour) noexcept nogil
cdef int urgent_move(Board* b, Rng* rng) noexcept nogil
cdef int shape_move(Board* b, Rng* rng) noexcept nogil
cdef int random_move(Board* b, Rng* rng, int caution) noexcept nogil
cdef void move_prior(Board* b, int point, Prior* prior) noexcept nogil

cdef void _chain_after(Board* b, int point, int colour, Point* chain) noexcept nogil
cdef int _add(int* found, int count, int point) noexcept nogil
cdef bint _is_nakade(Board* b, int point) noexcept nogil
cdef int _vital_point(Board* b) noexcept nogil
cdef int _counter_capture(Board* b, int stone) noexcept nogil
cdef bint _escapes_ladder(Board* b, int stone) noexcept nogil
cdef bint _starts_ladder(Board* b, int point, int stone) noexcept nogil
cdef int _atari_moves(Board* b, int centre, int* moves) noexcept nogil
cdef bint _escapes(Board* b, int stone) noexcept nogil
cdef int _two_liberty_moves(Board* b, int* moves) noexcept nogil
cdef int _shape_near(Board* b, int centre, Rng* rng) noexcept nogil
cdef void _tactical_prior(Board* b, int point, Prior* prior) noexcept nogil
cdef void _positional_prior(Board* b, int point, Prior* prior) noexcept nogil
