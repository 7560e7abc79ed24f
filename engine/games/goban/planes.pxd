from turnwire.engine.games.goban cimport board, layout as g, tactics


cdef enum:
    ON = 255

cdef enum:  # the planes that Go and Belife share
    ANYWHERE, OURS, THEIRS, OUR_TERRITORY, THEIR_TERRITORY
    ONE_LIBERTY, TWO_LIBERTIES, THREE_LIBERTIES, CHAIN_SIZE
    KO, LAST, BEFORE_LAST, PASSED
    PLAYABLE, CRAMPED, THEIR_CRAMPED, PRIOR, PRIOR_WEIGHT
    SHARED_PLANES


cdef void draw(g.Board* b, unsigned char* cells, int planes, bint pass_ends) noexcept nogil
cdef void _draw_empty(g.Board* b, int point, unsigned char* cell) noexcept nogil
