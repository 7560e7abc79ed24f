from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.layout cimport ArmyP, Key
from turnwire.engine.support.intrinsics.bits cimport ctz, popcount

cdef Key splitmix(Key seed) noexcept nogil
cdef ArmyP army_tables(str name) except NULL
