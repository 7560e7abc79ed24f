cimport cython

ctypedef const unsigned char* Text


@cython.final
cdef class Skimmer:
    cdef bytes data
    cdef Text text
    cdef Py_ssize_t size
    cdef bytearray moves
    cdef readonly Py_ssize_t start, end
    cdef Py_ssize_t name, name_end, value, value_end  # the parts of the tag that was last found

    cdef Py_ssize_t _tag_end(self, Py_ssize_t at) noexcept
    cdef Py_ssize_t _closing(self, Py_ssize_t at) noexcept
    cdef int _curled(self, Py_ssize_t at) noexcept
    cdef Py_ssize_t _skip_space(self, Py_ssize_t at) noexcept
    cdef bytes _wanted_name(self)
    cdef bytes _read_moves(self, Py_ssize_t at)

cdef tuple _WANTED

cdef inline bint _is_space(int byte) noexcept
cdef inline bint _is_in_name(int byte) noexcept
