# How the kernels represent pieces, sets of cells and stored positions.
#
# A piece is wear << 7 | element << 4 | level, with elements from 1 in the generating order. 0 is no
# piece. Cells count in reading order, with a border above, below and after each row.

cdef enum:
    CELLS = 307
    WORDS = 6  # the 64-bit words in a set of cells, with one to spare for `block`
    MAX_MOVES = 16129  # 256 cells by 45 kinds and 18 triples, and the pass
    ITSELF = 16  # the bit for the cell itself, in a mask of its four sides
    KIND = 127  # masks the element and level
    WEAR = 128  # one point of wear
    NEVER = 30000  # a number of turns that stands for "impossible"
    WHOLE = 531441  # 3 ** 12, as the greatest goal is twelve reactions from the least piece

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
    unsigned int key[1]  # extends to the store's key_words

ctypedef Record* Node

cdef struct BitStream:  # a cursor in a key, with the bits not yet written or consumed
    unsigned int* word
    unsigned long long spare
    int spare_bits

cdef inline BitStream stream_at(unsigned int* word) noexcept nogil:
    cdef BitStream stream
    stream.word, stream.spare, stream.spare_bits = word, 0, 0
    return stream

cdef inline void write(BitStream* stream, unsigned long long value, int bits) noexcept nogil:
    # To avoid a branch, this also stores a word that is not yet full.
    stream.spare |= value << stream.spare_bits
    stream.spare_bits += bits
    stream.word[0] = <unsigned int>stream.spare
    stream.word += stream.spare_bits >> 5
    stream.spare >>= stream.spare_bits & 32
    stream.spare_bits &= 31

cdef inline int read(BitStream* stream, int bits) noexcept nogil:
    if stream.spare_bits < bits:
        stream.spare |= <unsigned long long>stream.word[0] << stream.spare_bits
        stream.word += 1
        stream.spare_bits += 32
    cdef int value = stream.spare & ((1 << bits) - 1)
    stream.spare >>= bits
    stream.spare_bits -= bits
    return value

cdef inline int element_of(int piece) noexcept nogil:
    return piece >> 4 & 7

cdef inline int level_of(int piece) noexcept nogil:
    return piece & 15

cdef inline int onward(int element, int steps) noexcept nogil:
    # One step gives what it generates, two what it controls, three its controller, four its source.
    return element + steps - 5 if element + steps > 5 else element + steps

cdef inline bint has(const unsigned long long* cells, int cell) noexcept nogil:
    return cells[cell >> 6] >> (cell & 63) & 1

cdef inline unsigned long long block(
    const unsigned long long* cells, int cell, int stride
) noexcept nogil:
    # Returns 64 bits of a set from the cell's upper left neighbour, so the cell is bit stride + 1.
    cdef int first = cell - stride - 1
    if first < 0:
        return cells[0] << 1
    return cells[first >> 6] >> (first & 63) | cells[(first >> 6) + 1] << 1 << (~first & 63)

cdef inline void mark(unsigned long long* cells, int cell) noexcept nogil:
    cells[cell >> 6] |= 1ULL << (cell & 63)

cdef inline void flip(unsigned long long* cells, int cell) noexcept nogil:
    cells[cell >> 6] ^= 1ULL << (cell & 63)
