# The structs and inline functions that the chess kernels share. Squares count from a1 along the
# ranks. A piece is 2 * slot + colour.

from turnwire.engine.support.intrinsics.bits cimport ctz

ctypedef unsigned long long Bitboard
ctypedef unsigned long long Key
ctypedef unsigned short Move  # origin | target << 6 | type << 12; 0 is no move

cdef extern from * nogil:
    """
    #if defined(_MSC_VER) && !defined(__clang__)
    #include <intrin.h>
    static __inline int tw_top(unsigned __int64 x) { unsigned long i; _BitScanReverse64(&i, x); return (int)i; }
    #define tw_prefetch(p) ((void)0)
    #else
    #define tw_top(x) (63 ^ __builtin_clzll(x))
    #define tw_prefetch __builtin_prefetch
    #ifndef __SANITIZE_ADDRESS__
    /* These kernels count on inlining to make constants of colours and slots. */
    #undef CYTHON_INLINE
    #define CYTHON_INLINE __inline__ __attribute__((always_inline))
    #endif
    #endif
    """
    int highest "tw_top"(Bitboard)
    void prefetch "tw_prefetch"(void*)
    const Bitboard EVERYWHERE "0xFFFFFFFFFFFFFFFFULL"
    const Bitboard FILE_A "0x0101010101010101ULL"
    const Bitboard FILE_H "0x8080808080808080ULL"
    const Bitboard RANK_1 "0xFFULL"
    const Bitboard DARK "0xAA55AA55AA55AA55ULL"

cdef enum:
    WHITE, BLACK

cdef enum:
    HUMAN, ELF, ORC

cdef enum:
    PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, NO_SLOT

cdef enum:  # move types; a promotion is EN_PASSANT + the new slot
    PLAIN, DOUBLE_STEP, CASTLING, EN_PASSANT

cdef enum:
    EMPTY = 12  # the piece on an empty square, whose slot is NO_SLOT
    PAWN_PART = 2  # in `part_keys`, after the two colours' other units
    MAX_MOVES = 416  # a side has at most 15 units of 27 moves each, and a king
    NOISY = 1  # captures and promotions
    QUIET = 2

cdef struct Rider:  # the magic bitboard of one movement from one square
    Bitboard mask
    Bitboard magic
    Bitboard* table
    int shift

cdef struct Stride:  # one direction of a pawn
    Bitboard origins
    int delta

cdef struct Army:
    int race
    int last_promotion
    int step_count
    int capture_count
    int values[7]  # by slot, for exchanges and move ordering
    int by_value[4]  # the slots from KNIGHT to QUEEN, cheapest first
    Stride steps[2][2]
    Stride captures[2][3]
    Bitboard pawn_attacks[2][64]
    Bitboard pawn_attackers[2][64]
    Bitboard reach[6][64]  # the attacks on an empty board, which are symmetric
    Rider riders[6][64]  # by slot; the queen's second movement follows her first
    Bitboard paths[5][64][64]  # [slot][target][origin]: the squares that must be empty

cdef struct Position:
    Bitboard slots[6]
    Bitboard colours[2]
    unsigned char squares[64]
    Key key
    Key part_keys[3]
    Bitboard checkers
    Bitboard pinned  # the mover's units that alone shield its king
    Bitboard pinners
    Army* armies[2]
    int clock  # plies since a capture or pawn move
    int number
    unsigned char turn
    unsigned char castling  # bits for K, Q, k, q
    unsigned char ep_square  # the square that a double step has just passed, or 0
    unsigned char ep_pawn  # the square of that pawn
    unsigned char en_passant  # `ep_square` if it changes the legal moves, or else 0
    unsigned char stalemate_loses
    unsigned char promotes_to_captured
    unsigned char shuffled  # set in Chess960, where a castling move's target is the rook
    unsigned char rooks[4]  # the square that goes with each bit of `castling`

ctypedef Move MoveList[MAX_MOVES]
ctypedef Army* ArmyP
ctypedef Move* MoveP
ctypedef Position* PositionP
ctypedef Rider* RiderP


cdef inline Bitboard bit(int square) noexcept nogil:
    return 1ULL << square

cdef inline Bitboard shifted(Bitboard squares, int delta) noexcept nogil:
    # This rotates, which needs no branch on the sign. No square may leave the board.
    return squares << (delta & 63) | squares >> (-delta & 63)

cdef inline Bitboard home_rank(int colour, int rank) noexcept nogil:
    return RANK_1 << 8 * (rank ^ 7 * colour)

cdef inline Move new_move(int origin, int target, int move_type) noexcept nogil:
    return origin | target << 6 | move_type << 12

cdef inline int origin_of(int move) noexcept nogil:
    return move & 63

cdef inline int target_of(int move) noexcept nogil:
    return move >> 6 & 63

cdef inline int type_of(int move) noexcept nogil:
    return move >> 12

cdef inline int slot_at(Position* pos, int square) noexcept nogil:
    return pos.squares[square] >> 1

cdef inline bint is_noisy(Position* pos, int move) noexcept nogil:
    if type_of(move) == PLAIN:
        return pos.squares[target_of(move)] != EMPTY
    return type_of(move) >= EN_PASSANT

cdef inline Bitboard occupied(Position* pos) noexcept nogil:
    return pos.colours[WHITE] | pos.colours[BLACK]

cdef inline Bitboard units(Position* pos, int colour, int slot) noexcept nogil:
    return pos.colours[colour] & pos.slots[slot]

cdef inline Bitboard officers(Position* pos, int colour) noexcept nogil:
    return pos.colours[colour] & ~(pos.slots[PAWN] | pos.slots[KING])

cdef inline int king_of(Position* pos, int colour) noexcept nogil:
    return ctz(units(pos, colour, KING))

cdef inline Bitboard ride(Rider* rider, Bitboard blockers) noexcept nogil:
    return rider.table[(blockers & rider.mask) * rider.magic >> rider.shift]

cdef inline Bitboard attacks(Army* army, int slot, int square, Bitboard blockers) noexcept nogil:
    # The slot must be from KNIGHT to QUEEN.
    cdef Bitboard first = ride(&army.riders[slot][square], blockers)
    if slot == QUEEN:
        return first | ride(&army.riders[QUEEN + 1][square], blockers)
    return first & army.reach[slot][square]

cdef inline Bitboard pawn_cover(Army* army, int colour, Bitboard pawns) noexcept nogil:
    cdef Stride* way = army.captures[colour]  # an unused third direction has no origins
    return (shifted(pawns & way[0].origins, way[0].delta)
            | shifted(pawns & way[1].origins, way[1].delta)
            | shifted(pawns & way[2].origins, way[2].delta))

cdef inline Bitboard pseudo_attackers(Position* pos, int colour, int square) noexcept nogil:
    # Returns the officers that would attack a square if nothing stood in their way.
    cdef Army* army = pos.armies[colour]
    return pos.colours[colour] & (army.reach[KNIGHT][square] & pos.slots[KNIGHT]
                                  | army.reach[BISHOP][square] & pos.slots[BISHOP]
                                  | army.reach[ROOK][square] & pos.slots[ROOK]
                                  | army.reach[QUEEN][square] & pos.slots[QUEEN])

cdef inline Bitboard path(Position* pos, int origin, int target) noexcept nogil:
    # Returns the squares that must be empty for the unit on `origin`, which must not be a king.
    cdef int piece = pos.squares[origin]
    return pos.armies[piece & 1].paths[piece >> 1][target][origin]
