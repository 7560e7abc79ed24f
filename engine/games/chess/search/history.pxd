from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.search cimport state as s
from turnwire.engine.games.chess.search.state cimport FrameP, NodeP, ThreadP

cdef void update_continuation(ThreadP thread, FrameP frame, int piece_to, int bonus) noexcept nogil
cdef void update_quiet(ThreadP thread, FrameP frame, int move, int bonus) noexcept nogil
cdef int bonus_for(int depth) noexcept nogil
cdef void learn_from_cutoff(ThreadP thread, FrameP frame, NodeP node) noexcept nogil
cdef int corrected(ThreadP thread, FrameP frame, int value) noexcept nogil
cdef void learn_correction(ThreadP thread, FrameP frame, int error, int depth) noexcept nogil

cdef inline void _add_bonus(short* entry, int bonus, int limit) noexcept nogil
