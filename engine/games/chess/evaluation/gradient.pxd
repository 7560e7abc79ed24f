from libc.math cimport expf
from libc.string cimport memset

from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.attacks cimport army_tables
from turnwire.engine.games.chess.evaluation cimport layers as n
from turnwire.engine.games.chess.evaluation.features cimport attack_features
from turnwire.engine.games.chess.evaluation.layers cimport FloatsP, SampleP
from turnwire.engine.games.chess.evaluation.simd cimport backward, forward, widest
from turnwire.engine.games.chess.layout cimport PositionP
from turnwire.engine.support.intrinsics.bits cimport ctz, popcount

cdef bint _unpack(SampleP sample, PositionP pos) noexcept nogil
cdef void _list_rows(PositionP pos, unsigned char* features, int side, int* used) noexcept nogil
cdef float _learn(
    SampleP sample, FloatsP weights, FloatsP gradients, float sharpness
) noexcept nogil
