from turnwire.engine.games.chess.search.state cimport ThreadP

cdef bint prove_mate(ThreadP thread, int most_moves) noexcept nogil
