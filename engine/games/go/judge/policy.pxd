from turnwire.engine.games.go.judge.zone cimport Zone
from turnwire.engine.games.goban cimport board, layout as g, tactics
from turnwire.engine.support.intrinsics.rng cimport Rng, random_below


cdef enum:
    EYE_SPACE = 7  # the most points of a space whose shape decides how many eyes it gives
    POCKET = 9  # the most empty points among which a stone may be placed with no friend near


cdef int choose(g.Board* b, Zone* zone, Rng* rng) noexcept nogil

cdef int _near_move(g.Board* b, Zone* zone, Rng* rng) noexcept nogil
cdef bint _is_worth_trying(g.Board* b, int point) noexcept nogil
cdef int _random_move(g.Board* b, Zone* zone, Rng* rng) noexcept nogil
cdef bint _is_harmless(g.Board* b, int point) noexcept nogil
cdef bint _feeds_second_eye(g.Board* b, int point) noexcept nogil
cdef bint _has_eye(g.Board* b, int stone) noexcept nogil
cdef bint _is_supported(g.Board* b, int point) noexcept nogil
cdef int _eye_reply(g.Board* b, Rng* rng) noexcept nogil
cdef int _vital_point(g.Board* b, int start, int owner, Rng* rng) noexcept nogil
cdef int _flood(g.Board* b, int start, int colours, int* found, int most) noexcept nogil
