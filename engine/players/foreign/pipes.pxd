from libc.string cimport memchr

from turnwire.engine.players.foreign.traffic cimport Transcript
from turnwire.engine.support.intrinsics.monotonic cimport now
from turnwire.engine.support.intrinsics.pipes cimport read_pipe, wait_for_either, write_pipe


cdef class Pipes:
    cdef public bint alive
    cdef public Transcript _transcript
    cdef readonly object _stdin
    cdef object _stdout
    cdef bytes _unread
    cdef Py_ssize_t _start_of_unread
    cdef bint _is_direct
    cdef int _input  # These three are the descriptors of the pipes.
    cdef int _output
    cdef int _errors

    cpdef write(self, bytes data)
    cpdef _keep(self, bytes data)
    cpdef _read_lines(self, read)
