from libc.string cimport memcpy

from turnwire.engine.search.network.encoding cimport Encoding
from turnwire.engine.search.network.leaves cimport Choice


cdef class PlainEncoding(Encoding):
    cdef object source
    cdef object encoder
    cdef object slots
    cdef int slot_count

    cdef int _describe(self, unsigned char* cells) except -1
    cdef int _look_up(self, Choice* choices, int count) except -1
