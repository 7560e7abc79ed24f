cimport cython
from libc.stdlib cimport calloc, free, malloc

from turnwire.engine.games.five_elements.rules cimport cells as c
from turnwire.engine.games.five_elements.rules.board cimport LevelBoard
from turnwire.engine.games.five_elements.rules.cells cimport Node
from turnwire.engine.support.intrinsics.bits cimport ctz


@cython.final
cdef class NodeStore:
    cdef char* nodes
    cdef unsigned int* slots
    cdef readonly size_t count, budget
    cdef size_t indexed, room, node_bytes
    cdef unsigned int mask, slot, tag
    cdef int key_words, map_words, piece_bits
    cdef int hand_bits[45]
    cdef unsigned int key[256]

    cdef Node node(self, size_t number) noexcept nogil
    cdef bint reserve(self) noexcept nogil
    cdef bint reindex(self) noexcept nogil
    cdef void hash_key(self, unsigned int* key) noexcept nogil
    cdef unsigned int find(self, LevelBoard board) noexcept nogil
    cdef unsigned int add(self, unsigned int parent, unsigned int turns) noexcept nogil
    cdef bint holds(self, unsigned int number) noexcept nogil
    cdef void pack(self, LevelBoard board) noexcept nogil
    cdef void unpack(self, unsigned int number, LevelBoard board) noexcept nogil
