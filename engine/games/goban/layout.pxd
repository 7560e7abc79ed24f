# The board's structs and inline functions. Points run in reading order inside a frame of EDGE. One
# column of the frame serves both sides, so a board of `size` has a stride of `size + 1`.

from libc.string cimport memcpy

from turnwire.engine.support.intrinsics.bits cimport popcount


cdef enum:
    EMPTY = 0
    BLACK = 1
    WHITE = 2
    EDGE = 3
    PASS = 0  # a point of the frame, which also stands for "no point"
    POINTS = 703  # 25 x 25, framed


# The sums of the first four powers of a chain's pseudo-liberties; the sums may wrap around. A
# liberty counts once for each stone that it touches, so a move updates them in constant time.
cdef struct Powers:
    unsigned int first, second, third, fourth


cdef struct Point:
    unsigned char colour
    unsigned char row  # from 1 at the top; dividing by the stride would be slower
    unsigned short pattern  # the neighbours' colours, two bits each, in the order of `around`
    short chain  # the point that holds the totals of this stone's chain
    short next  # the chain's stones form a ring
    short slot  # this empty point's index in the list of empty points
    short empty_point  # that list itself: the i-th empty point is points[i].empty_point
    short stones  # this and the later fields are the totals of a chain
    short pseudo_libs  # liberties, counted once for each stone that they touch
    Powers powers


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
    int taken  # the number of stones that the last move captured
    Point points[POINTS]
    short prisoners[POINTS]  # where those stones stood; copy_board leaves them out


cdef struct Prior:
    float wins
    float losses


cdef inline size_t board_bytes(Board* b) noexcept nogil:
    return <char*>&b.points[b.span] - <char*>b


cdef inline void copy_board(Board* target, Board* source) noexcept nogil:
    memcpy(target, source, board_bytes(source))
    target.taken = 0


cdef inline bint is_stone(int colour) noexcept nogil:
    return colour == BLACK or colour == WHITE


cdef inline void add_liberty(Point* chain, unsigned int liberty, int times) noexcept nogil:
    chain.pseudo_libs += times
    chain.powers.first += times * liberty
    chain.powers.second += times * liberty * liberty
    chain.powers.third += times * liberty * liberty * liberty
    chain.powers.fourth += times * liberty * liberty * liberty * liberty


cdef inline void add_totals(Point* chain, Point* other) noexcept nogil:
    chain.stones += other.stones
    chain.pseudo_libs += other.pseudo_libs
    chain.powers.first += other.powers.first
    chain.powers.second += other.powers.second
    chain.powers.third += other.powers.third
    chain.powers.fourth += other.powers.fourth


cdef inline bint one_liberty(Point* chain) noexcept nogil:
    # The pseudo-liberties are all the same point exactly when their variance is zero.
    cdef long long total = chain.powers.first
    return <long long>chain.pseudo_libs * chain.powers.second == total * total


cdef inline int chain_libs(Point* chain) noexcept nogil:
    # Counts liberties, up to three. There are at most two exactly when the Hankel determinant of
    # the sums is zero. Overflow can very rarely turn three into two, so no rule relies on this.
    cdef unsigned int n = chain.pseudo_libs, a = chain.powers.first, b = chain.powers.second
    cdef unsigned int c = chain.powers.third, d = chain.powers.fourth
    if one_liberty(chain):
        return n > 0
    return 3 if n * (b * d - c * c) - a * (a * d - b * c) + b * (a * c - b * b) else 2


cdef inline int count_libs(Board* b, int stone) noexcept nogil:
    return chain_libs(&b.points[b.points[stone].chain])


cdef inline bint in_atari(Board* b, int stone) noexcept nogil:
    return one_liberty(&b.points[b.points[stone].chain])


cdef inline int last_liberty(Board* b, int stone) noexcept nogil:
    cdef Point* chain = &b.points[b.points[stone].chain]
    return <int>chain.powers.first // chain.pseudo_libs


cdef inline int chain_size(Board* b, int stone) noexcept nogil:
    return b.points[b.points[stone].chain].stones


cdef inline int sides_of(Board* b, int point, int colour) noexcept nogil:
    cdef int unlike = b.points[point].pattern ^ (0x5555 * colour)
    return popcount(~(unlike | unlike >> 1) & 0x0055)


cdef inline int corners_of(Board* b, int point, int colour) noexcept nogil:
    cdef int unlike = b.points[point].pattern ^ (0x5555 * colour)
    return popcount(~(unlike | unlike >> 1) & 0x5500)


cdef inline bint is_playable(Board* b, int point, int colour) noexcept nogil:
    # Returns whether a stone on this empty point would have a liberty. The caller checks for ko.
    cdef int side, other
    if sides_of(b, point, EMPTY):
        return True
    for side in range(4):
        other = point + b.around[side]
        if b.points[other].colour != EDGE:
            if (b.points[other].colour == colour) != in_atari(b, other):
                return True
    return False


cdef inline int cell_of(Board* b, int point) noexcept nogil:
    # Returns a point's index in reading order, not counting the frame.
    return point - b.points[point].row - b.size - 1


cdef inline int column_of(Board* b, int point) noexcept nogil:
    return point - b.points[point].row * (b.size + 1)


cdef inline void add_owners(Board* b, unsigned char* enclosed, float* owned) noexcept nogil:
    # Adds 1 for each of Black's stones and enclosed points, and -1 for each of White's.
    cdef int point, colour
    for point in range(b.span):
        colour = b.points[point].colour or enclosed[point]
        if is_stone(colour):
            owned[cell_of(b, point)] += 1 if colour == BLACK else -1
