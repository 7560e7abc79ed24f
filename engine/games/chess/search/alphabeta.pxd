from turnwire.engine.games.chess.search.state cimport FrameP, ThreadP

cdef int search(
    ThreadP thread, FrameP frame, int alpha, int beta, int depth, bint cut
) noexcept nogil
