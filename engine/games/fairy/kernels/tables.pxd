cimport cython

from turnwire.engine.games.fairy.kernels cimport layout as v
from turnwire.engine.games.fairy.kernels.layout cimport Rules


@cython.final
cdef class VariantTables:
    cdef Rules rules
    cdef int reach_count
    cdef dict zones
