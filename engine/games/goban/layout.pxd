# The board in memory. Points run in reading order inside a frame of EDGE, one column of
# which serves both sides, so a board of `size` has a stride of `size + 1`.

from libc.string cimport memcpy

from turnwire.engine.search.bits cimport popcount


cdef enum:
    EMPTY = 0
    BLACK = 1
    WHITE = 2
    EDGE = 3
    PASS = 0  # a point of the frame, which also stands for "no point"
    POINTS = 703  # 25 x 25, framed


cdef struct Point:
    unsigned char colour
    unsigned short pattern  # the neighbours' colours, two bits each, in the order of `around`
    short chain  # the point that holds the totals of this stone's chain
    short next  # the chain's stones form a ring
    short slot  # where this empty point stands in the list of them
    short vacancy  # that list: the i-th empty point is points[i].vacancy
    # Totals of a chain. A liberty counts once for each stone that it touches.
    short stones
    short touches
    int liberty_sum
    int liberty_squares


cdef struct Board:
    int size
    int span  # points in use, frame included
    int around[8]  # steps to the four sides, then the four corners; i ^ 1 is opposite i
    int turn
    int ko  # where the player on turn may not retake
    int passes
    int last
    int before_last
    int empties
    int lost[3]  # stones captured, by their colour
    int taken  # how many the last move captured
    Point points[POINTS]
    short prisoners[POINTS]  # where those stood; a copy forgets them


cdef struct Prior:
    float good
    float bad


cdef inline size_t board_bytes(Board* b) noexcept nogil:
    return <char*>&b.points[b.span] - <char*>b


cdef inline void copy_board(Board* target, Board* source) noexcept nogil:
    memcpy(target, source, board_bytes(source))
    target.taken = 0


cdef inline bint is_stone(int colour) noexcept nogil:
    return colour == BLACK or colour == WHITE


cdef inline bint in_atari(Board* b, int stone) noexcept nogil:
    # All the counted liberties are one point just when their variance is zero.
    cdef Point* chain = &b.points[b.points[stone].chain]
    cdef long long total = chain.liberty_sum
    return <long long>chain.touches * chain.liberty_squares == total * total


cdef inline int last_liberty(Board* b, int stone) noexcept nogil:
    cdef Point* chain = &b.points[b.points[stone].chain]
    return chain.liberty_sum // chain.touches


cdef inline int chain_size(Board* b, int stone) noexcept nogil:
    return b.points[b.points[stone].chain].stones


cdef inline int sides_of(Board* b, int point, int colour) noexcept nogil:
    cdef int unlike = b.points[point].pattern ^ (0x5555 * colour)
    return popcount(~(unlike | unlike >> 1) & 0x0055)


cdef inline int corners_of(Board* b, int point, int colour) noexcept nogil:
    cdef int unlike = b.points[point].pattern ^ (0x5555 * colour)
    return popcount(~(unlike | unlike >> 1) & 0x5500)


cdef inline bint is_playable(Board* b, int point, int colour) noexcept nogil:
    # Whether a stone on this empty point would have a liberty. Ko is the caller's affair.
    cdef int side, other
    if sides_of(b, point, EMPTY):
        return True
    for side in range(4):
        other = point + b.around[side]
        if b.points[other].colour != EDGE:
            if (b.points[other].colour == colour) != in_atari(b, other):
                return True
    return False
