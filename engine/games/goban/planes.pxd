from libc.string cimport memset

from turnwire.engine.games.goban cimport board, layout as g, tactics


cdef enum:
    ON = 255

cdef enum:  # the planes that Go and Belife share
    ANYWHERE, OURS, THEIRS, OUR_TERRITORY, THEIR_TERRITORY
    ONE_LIBERTY, TWO_LIBERTIES, THREE_LIBERTIES, CHAIN_SIZE
    KO, LAST, BEFORE_LAST, PASSED
    PLAYABLE, CRAMPED, THEIR_CRAMPED, PRIOR, PRIOR_WEIGHT
    SHARED_PLANES

cdef enum:  # the marks of a chain, by its liberties; the opponent's are THEIR_MARKS bits higher
    IN_ATARI = 1
    HAS_TWO = 2
    HAS_THREE = 4
    HAS_MORE = 8
    THEIR_MARKS = 4


cdef void draw(g.Board* b, unsigned char* cells, int planes, bint pass_ends) noexcept nogil
cdef void _count_liberties(g.Board* b, short* chains, short* liberties) noexcept nogil
cdef inline void _draw_empty(g.Board* b, int point, int near, unsigned char* cell) noexcept nogil
cdef inline int _libs_after(g.Board* b, int point, int colour, int own, int other) noexcept nogil
