cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.string cimport memchr, memcpy

cdef class Transcript


@cython.final
cdef class _Lines:
    cdef char* text
    cdef Py_ssize_t size
    cdef Py_ssize_t capacity
    cdef dict unfinished
    cdef long long second
    cdef bytes day  # the start of a line in that second

    cdef add(self, double at, bytes label, bytes direction, bytes data, Transcript source)
    cdef add_line(self, double at, bytes label, bytes direction, char* line, Py_ssize_t length)
    cdef append(self, char* data, Py_ssize_t length)


cdef class Transcript:
    cdef public str name
    cdef public long runs
    cdef object _recent
    cdef _Lines _log
    cdef bytes _label

    cpdef note(self, bytes direction, bytes data)
