cimport cython


@cython.final
cdef class _Words:
    cdef bytes line
    cdef const unsigned char* text
    cdef Py_ssize_t size
    cdef Py_ssize_t start  # The present word lies from `start` to `end`.
    cdef Py_ssize_t end
    cdef unsigned long long hash

    cdef bint advance(self) noexcept
    cdef int field(self) noexcept
    cdef take_number(self)
    cdef str word(self)

cpdef tuple read_info(str line)
