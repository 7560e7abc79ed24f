from turnwire.engine.games.fairy.kernels cimport layout as v
from turnwire.engine.games.fairy.kernels.layout cimport SPELT

cdef list _TEXTS
cdef int[1 << 18] _MOVES

cdef str spell(int move)
