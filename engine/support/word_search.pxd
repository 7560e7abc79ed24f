cimport cython


@cython.final
cdef class WordSearch:
    cdef list words
    cdef unsigned char beginnings[65536]  # whether a word begins with each pair of bytes

    cdef bint begins(self, unsigned char* characters) except -1

cdef inline unsigned char _lower(unsigned char byte) noexcept
