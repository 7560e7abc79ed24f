from libc.stdlib cimport abs
from libc.string cimport memset

from turnwire.engine.games.goban cimport board
from turnwire.engine.games.goban.layout cimport *
from turnwire.engine.support.intrinsics.dice cimport Dice, roll


cdef bint is_eye(Board* b, int point, int colour) noexcept nogil
cdef bint is_sensible(Board* b, int point) noexcept nogil
cdef bint may_play(Board* b, int point) noexcept nogil
cdef bint is_wasteful(Board* b, int point) noexcept nogil
cdef int room_after(Board* b, int point, int colour) noexcept nogil
cdef int urgent_move(Board* b, Dice* dice) noexcept nogil
cdef int shape_move(Board* b, Dice* dice) noexcept nogil
cdef int any_move(Board* b, Dice* dice, int caution) noexcept nogil
cdef void appraise(Board* b, int point, Prior* prior) noexcept nogil

cdef void _foresee(Board* b, int point, int colour, Point* chain) noexcept nogil
cdef int _add(int* found, int count, int point) noexcept nogil
cdef bint _is_killing_shape(Board* b, int point) noexcept nogil
cdef int _vital_point(Board* b) noexcept nogil
cdef int _counter_capture(Board* b, int stone) noexcept nogil
cdef bint _outruns(Board* b, int stone) noexcept nogil
cdef bint _starts_ladder(Board* b, int point, int stone) noexcept nogil
cdef int _atari_moves(Board* b, int centre, int* moves) noexcept nogil
cdef bint _escapes(Board* b, int stone) noexcept nogil
cdef int _squeeze_moves(Board* b, int* moves) noexcept nogil
cdef int _shape_near(Board* b, int centre, Dice* dice) noexcept nogil
cdef void _appraise_fights(Board* b, int point, Prior* prior) noexcept nogil
cdef void _appraise_place(Board* b, int point, Prior* prior) noexcept nogil
