from turnwire.engine.search.simulation cimport Simulation
from turnwire.engine.support.intrinsics.rng cimport random_below


cdef class PlainSimulation(Simulation):
    cdef object root
    cdef readonly object game
    cdef readonly object names
    cdef object signal
    cdef bint can_unmake
