from turnwire.engine.games.chess.layout cimport PositionP

cdef int winning_chances(PositionP pos, int strong) noexcept nogil
cdef int mating_progress(PositionP pos, int strong) noexcept nogil
