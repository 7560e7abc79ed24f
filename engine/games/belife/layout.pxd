# The struct of a Belife position, and the packing of a move into one number.

from libc.string cimport memcpy

from turnwire.engine.games.goban.layout cimport BLACK, WHITE, Board, board_bytes


cdef enum:
    MONEY = 1
    WORKER = 2
    EQUIPMENT = 4
    MANAGER = 8
    GOODS = 16
    ALL_KINDS = 31
    HIRE = 32  # takes the place of a placement's kind in a move
    CELLS = 421  # 19 x 19, framed
    WORDS = 16  # the length of a SetMap's bitboards


cdef struct Position:
    unsigned long long earlier[3]  # by colour: the stones' hash before its last move
    int plies
    int enterprises[3]
    unsigned char kinds[CELLS]
    unsigned char free[2][CELLS]  # by colour, from Black: the kinds of its free pieces, else 0
    short partner[CELLS]  # an enterprise's members form a ring; 0 for any other cell
    Board board


cdef inline size_t position_bytes(Position* pos) noexcept nogil:
    return <char*>&pos.board - <char*>pos + board_bytes(&pos.board)


cdef inline void copy_position(Position* target, Position* source) noexcept nogil:
    memcpy(target, source, position_bytes(source))
    target.board.taken = 0


cdef inline int material_lead(Position* pos) noexcept nogil:
    # Returns Black's lead from enterprises and captures.
    cdef int enterprises = pos.enterprises[BLACK] - pos.enterprises[WHITE]
    return 3 * enterprises + pos.board.lost[WHITE] - pos.board.lost[BLACK]


cdef inline int new_move(int kind, int origin, int target) noexcept nogil:
    return kind << 20 | origin << 10 | target


cdef inline int kind_of(int move) noexcept nogil:
    return move >> 20


cdef inline int origin_of(int move) noexcept nogil:
    return move >> 10 & 1023


cdef inline int target_of(int move) noexcept nogil:
    return move & 1023


# The state of a search for connected sets of free pieces of different kinds around one cell.
cdef struct SetSearch:
    unsigned char* free
    int* around
    int members[5]
    int frontier[41]
    int lacking[6]  # by size: the kinds that some set of that size lacks
    int first[5]  # the earliest set of five in reading order; first[0] is 0 for none


cdef inline int largest_set(SetSearch* found) noexcept nogil:
    cdef int size = 5
    while not found.lacking[size]:
        size -= 1
    return size


# The sets at all cells. A bitboard has a bit for each point for the mover, then for the opponent.
cdef struct SetMap:
    int theirs  # the index of the opponent's first bit
    unsigned long long joins[ALL_KINDS][WORDS]  # by kinds: where a piece joins one of each
    unsigned long long sized[6][WORDS]  # by size: where a piece makes a set at least so large
    unsigned long long lacking[5][WORDS]  # by kind: where one of the largest sets lacks it


cdef inline int bit_at(unsigned long long* bitboard, int index) noexcept nogil:
    return bitboard[index >> 6] >> (index & 63) & 1
