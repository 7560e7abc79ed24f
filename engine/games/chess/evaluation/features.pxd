from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.evaluation cimport layers as n
from turnwire.engine.games.chess.layout cimport PositionP
from turnwire.engine.support.intrinsics.bits cimport ctz, popcount

cdef void attack_features(PositionP pos, unsigned char* out) noexcept nogil
