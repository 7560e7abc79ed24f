from libc.string cimport memcpy, memset

from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.evaluation cimport layers as n
from turnwire.engine.games.chess.evaluation.endings cimport against_bare_king
from turnwire.engine.games.chess.evaluation.features cimport attack_features
from turnwire.engine.games.chess.evaluation.layers cimport NnueStateP
from turnwire.engine.games.chess.evaluation.simd cimport update_output
from turnwire.engine.games.chess.layout cimport PositionP
from turnwire.engine.support.intrinsics.bits cimport ctz, popcount

cdef void reset(NnueStateP nnue) noexcept nogil
cdef int evaluate(NnueStateP nnue, PositionP pos) noexcept nogil

cdef inline short* _row(
    NnueStateP nnue, PositionP pos, int side, int piece, int turned
) noexcept nogil
cdef inline int _output(
    NnueStateP nnue, PositionP pos, int side, int head, unsigned char* features
) noexcept nogil
