cimport cython


@cython.final
cdef class PositionWriter:
    cdef object _dialect
    cdef str _line
    cdef Py_ssize_t _plies  # how many plies that line has
    cdef object _last_ply
