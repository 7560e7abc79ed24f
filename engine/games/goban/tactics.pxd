from libc.stdlib cimport abs
from libc.string cimport memset

from turnwire.engine.games.goban cimport board, layout as g
from turnwire.engine.support.intrinsics.rng cimport Rng, random_below


cdef bint is_eye(g.Board* b, int point, int colour) noexcept nogil
cdef bint is_sensible(g.Board* b, int point) noexcept nogil
cdef bint may_play(g.Board* b, int point) noexcept nogil
cdef bint is_bad_self_atari(g.Board* b, int point) noexcept nogil
cdef int libs_after(g.Board* b, int point, int colour) noexcept nogil
cdef int urgent_move(g.Board* b, Rng* rng) noexcept nogil
cdef int shape_move(g.Board* b, Rng* rng) noexcept nogil
cdef int random_move(g.Board* b, Rng* rng, int caution) noexcept nogil
cdef void move_prior(g.Board* b, int point, g.Prior* prior) noexcept nogil
cdef void quiet_prior(g.Board* b, int point, g.Prior* prior) noexcept nogil

cdef void _chain_after(g.Board* b, int point, int colour, g.Point* chain) noexcept nogil
cdef int _add(int* found, int count, int point) noexcept nogil
cdef bint _is_nakade(g.Board* b, int point) noexcept nogil
cdef int _vital_point(g.Board* b) noexcept nogil
cdef int _counter_capture(g.Board* b, int stone) noexcept nogil
cdef bint _escapes_ladder(g.Board* b, int stone) noexcept nogil
cdef bint _starts_ladder(g.Board* b, int point, int stone) noexcept nogil
cdef int _atari_moves(g.Board* b, int centre, int* moves) noexcept nogil
cdef bint _escapes(g.Board* b, int stone) noexcept nogil
cdef int _two_liberty_moves(g.Board* b, int* moves) noexcept nogil
cdef inline int _is_shape(g.Board* b, int point) noexcept nogil
cdef int _shape_near(g.Board* b, int centre, Rng* rng) noexcept nogil
cdef void _tactical_prior(g.Board* b, int point, g.Prior* prior) noexcept nogil
cdef inline void _positional_prior(g.Board* b, int point, g.Prior* prior) noexcept nogil
