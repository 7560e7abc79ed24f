from libc.math cimport expf
from libc.string cimport memset

from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.attacks cimport army_tables
from turnwire.engine.games.chess.evaluation cimport layers as n
from turnwire.engine.games.chess.evaluation.features cimport attack_features
from turnwire.engine.games.chess.evaluation.simd cimport backward, forward, widest
from turnwire.engine.support.intrinsics.bits cimport ctz, popcount
