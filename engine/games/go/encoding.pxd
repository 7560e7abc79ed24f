from turnwire.engine.games.go.playouts cimport GoSimulation
from turnwire.engine.games.goban cimport layout as g, planes
from turnwire.engine.search.network.encoding cimport Encoding
from turnwire.engine.search.network.leaves cimport Choice


cdef class GoEncoding(Encoding):
    cdef GoSimulation game
