from turnwire.engine.games.chess.search.state cimport FrameP, NodeP, ThreadP

cdef void descend(ThreadP thread, FrameP frame, int move) noexcept nogil
cdef bint is_drawn(ThreadP thread, FrameP frame) noexcept nogil
cdef void appraise(ThreadP thread, FrameP frame, NodeP node) noexcept nogil
cdef int quiesce(ThreadP thread, FrameP frame, int alpha, int beta) noexcept nogil
