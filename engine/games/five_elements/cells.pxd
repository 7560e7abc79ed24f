# How the kernels write pieces, sets of cells and stored positions.
#
# A piece is wear << 7 | element << 4 | level, with elements from 1 in the generating order.
# 0 is no piece. Cells count in reading order, with a border above, below and after each row.

cdef enum:
    CELLS = 307
    WORDS = 5  # of 64 bits, in a set of cells
    MAX_MOVES = 16129  # 256 cells by 45 kinds and 18 triples, and the pass
    KIND = 127  # masks the element and level
    WEAR = 128  # one point of it
    NEVER = 30000  # turns
    WHOLE = 531441  # 3 ** 12: twelve reactions part the least piece from the greatest goal

cdef enum:
    WOOD = 1
    FIRE
    EARTH
    METAL
    WATER

cdef enum:
    CLEAR
    ONLY
    YIN_YANG
    HARMONY
    MAKE

cdef struct Record:
    unsigned int parent
    unsigned int link
    unsigned int turns
    unsigned int key[1]  # runs on, to the store's key_words

ctypedef Record* Node

cdef inline int element_of(int piece) noexcept nogil:
    return piece >> 4 & 7

cdef inline int level_of(int piece) noexcept nogil:
    return piece & 15

cdef inline int onward(int element, int steps) noexcept nogil:
    # 1 step: what it generates. 2: what it controls. 3: its controller. 4: its source.
    return element + steps - 5 if element + steps > 5 else element + steps

cdef inline bint has(const unsigned long long* cells, int cell) noexcept nogil:
    return cells[cell >> 6] >> (cell & 63) & 1

cdef inline void flip(unsigned long long* cells, int cell) noexcept nogil:
    cells[cell >> 6] ^= 1ULL << (cell & 63)
