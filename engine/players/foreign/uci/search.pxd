cimport cython

from turnwire.engine.players.foreign.uci.info cimport read_info


@cython.final
cdef class UciReader:
    cdef public object control
    cdef readonly list words
    cdef public object on_nodes
    cdef object _to_uci
    cdef object _spelling
    cdef object _ranks
    cdef dict _latest
    cdef str _work

    cdef str _translate(self, str line)
    cdef _parse(self, str line)
