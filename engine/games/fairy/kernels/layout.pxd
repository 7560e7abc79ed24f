# The structs of a variant's rules and of a position, and the packing of a move into one number.
#
# A square is its file plus STRIDE times its rank. A rank is twice as long as the widest board, so
# a step that leaves the board never comes back on its other side.
# A piece is twice the number of its letter, from 1 for A. Black's has 1 more, and a promoted one
# has PROMOTED more. A zone is the number of a set of squares in `Rules.zones`.

cdef enum:
    STRIDE = 24
    CELLS = 240
    NOWHERE = 255
    EMPTY = 0
    WALL = 1  # also every cell that is off the board
    BISHOP = 4
    KING = 22
    ROOK = 36
    PROMOTED = 52
    PIECES = 106
    MOST_ZONES = 64
    MOST_REACHES = 4096
    MOST_MOVES = 16384

    # These take the place of a drop's origin.
    HAND = 254
    HAND_PROMOTED = 253

    # These take the place of a move's letter.
    TURN_UP = 27
    TURN_DOWN = 28

    # The rest of a move is what its text says, and these mark what the text does not.
    CASTLING = 0x20000000
    EN_PASSANT = 0x40000000
    SPELT = 0x1FFFFFFF
    ORIGIN = 0xFF
    NO_MOVE = -1

    ONGOING = 2  # takes the place of the value of an ending, which is 1, 0 or -1


cdef struct Reach:  # One square that a piece may go to, relative to where it stands.
    short delta
    short length
    short path[10]  # the squares that it passes
    short hurdles  # how many of those must be occupied
    short origins  # zones
    short targets
    bint moves
    bint captures
    bint lands_behind  # the hurdle must be the last square of the path
    bint is_double_step
    bint needs_gate


cdef struct Behaviour:  # What one piece of one colour does.
    int first_reach
    int end_reach
    int rests  # zones: where it may come to stand without a promotion
    int drops
    int promotes
    int goal
    int in_hand  # the piece that its captor gains
    int counts_as
    int turns_to
    int most  # how many a side may have by promotion
    int most_on_file  # how many on a file forbid a drop there
    bint is_king  # it may never be left in check
    bint is_vital  # its extinction ends the game
    bint is_pawn
    bint is_chess_pawn
    bint resets_clock  # by a move forward
    bint is_promotion
    bint may_not_mate_by_drop
    bint spares_its_like  # it may neither capture nor jump a piece of its own kind
    bint survives_blasts
    bint petrifies
    bint is_confined  # it can never come near the other king
    bint is_major  # it can mate with only a king's help
    bint is_colour_bound


cdef struct Switches:  # Most are named after the keys of a `variants.ini`.
    int files
    int ranks
    int castling_ranks[2]
    int castling_files[2]  # the king's target, on the king's side and then on the queen's
    int en_passant_zones[2]  # by the side that captures
    int wall_zone
    int opening_zone  # it must be filled before a drop has to enclose
    int extinction_value
    int extinction_piece_count
    int extinction_opponent_piece_count
    bint extinction_claim
    bint extinction_of_all
    bint extinction_pseudo_royal
    bint duple_check
    bint checking
    bint check_counting
    bint flying_general
    bint bikjang_rule
    bint makpong_rule
    bint has_flags
    bint flag_move
    bint flag_piece_safe
    bint must_capture
    bint must_drop
    bint piece_drops
    bint free_drops
    bint drop_promoted
    bint drop_opposite_colored_bishop
    bint castling_dropped_piece
    bint captures_to_hand
    bint mandatory_pawn_promotion
    bint mandatory_piece_promotion
    bint piece_promotion_on_capture
    bint sittuyin_promotion
    bint seirawan_gating
    bint cambodian_moves
    bint blast_on_capture
    bint may_pass
    bint pass_on_stalemate
    bint adjudicate_full_board
    bint wall_is_duck
    bint wall_is_arrow
    bint wall_is_trail
    bint flips_neighbours
    bint flips_enclosed
    bint minor_pieces_can_win


cdef struct Rules:
    Switches has
    int square_count
    int kind_count
    unsigned char squares[CELLS]
    unsigned char kinds[PIECES]  # White's pieces
    Behaviour pieces[PIECES]
    Reach reaches[MOST_REACHES]  # each piece's are in the order of their deltas
    short first_with_delta[PIECES][2 * CELLS]
    unsigned char zones[MOST_ZONES][CELLS]  # zone 0 is empty


cdef struct Arrangement:  # What must be the same for a position to recur. It has no padding.
    unsigned char board[CELLS]
    unsigned char hands[PIECES]
    unsigned char side
    unsigned char rooks[2][2]  # those that may castle, by side and as in `castling_files`
    unsigned char double_step  # the square of a pawn whose double step sets the position apart
    unsigned char checks[2]  # still to give


cdef struct Position:
    Arrangement at
    unsigned char counts[PIECES]  # on the board
    unsigned char totals[2]
    unsigned char kings[2]  # the squares of pieces that are `is_king`
    unsigned char castlers[2]  # the squares of kings that may castle
    unsigned char passed  # the square of a capture en passant
    unsigned char passer  # the square of its victim
    unsigned char captured  # the piece that the last move took
    int gates[2]  # a bit for each file of the back rank
    int last_move
    int passes  # in a row
    int facings  # the positions in a row in which the kings face each other
    int clock
    int quiet  # the plies since a piece was taken or changed
    int ply
    bint in_check
    bint is_shuffled


cdef struct MoveList:
    int count
    bint is_full
    int moves[MOST_MOVES]


ctypedef Rules* RulesP
ctypedef Position* PositionP
ctypedef MoveList* MoveListP


cdef inline int new_move(int origin, int target, int letter) noexcept nogil:
    return origin | target << 8 | letter << 16

cdef inline int with_wall(int move, int square) noexcept nogil:
    return move | (square + 1) << 21

cdef inline int origin_of(int move) noexcept nogil:
    return move & 255

cdef inline int target_of(int move) noexcept nogil:
    return move >> 8 & 255

cdef inline int letter_of(int move) noexcept nogil:
    return move >> 16 & 31

cdef inline int wall_of(int move) noexcept nogil:
    return (move >> 21 & 255) - 1

cdef inline bint is_drop(int move) noexcept nogil:
    return origin_of(move) >= CELLS

cdef inline int dropped_piece(int move) noexcept nogil:
    """Returns what a drop puts on the board, as White's piece."""
    return 2 * letter_of(move) + (PROMOTED if origin_of(move) == HAND_PROMOTED else 0)

cdef inline bint is_pass(int move) noexcept nogil:
    return origin_of(move) == target_of(move) and not move >> 16

cdef inline void add(MoveListP found, int move) noexcept nogil:
    if found.count < MOST_MOVES:
        found.moves[found.count] = move
        found.count += 1
    else:
        found.is_full = True

cdef inline int direction(int index) noexcept nogil:
    """Returns one of the eight steps to a neighbour."""
    index += index >= 4
    return (index // 3 - 1) * STRIDE + index % 3 - 1

cdef inline int shade_of(int square) noexcept nogil:
    return (square + square // STRIDE) & 1

cdef inline int piece_at(PositionP pos, int square) noexcept nogil:
    """Returns the piece on a square that may lie off the board."""
    return pos.at.board[square] if 0 <= square < CELLS else WALL

cdef inline bint belongs(int piece, int side) noexcept nogil:
    return piece > WALL and (piece & 1) == side

cdef inline bint is_gate(RulesP rules, PositionP pos, int square) noexcept nogil:
    """Tells whether one of the mover's gates is on a square."""
    cdef int file = square - STRIDE * rules.has.castling_ranks[pos.at.side]
    return 0 <= file < STRIDE and pos.gates[pos.at.side] >> file & 1

cdef inline bint is_open(RulesP rules, PositionP pos, int origin, Reach* reach) noexcept nogil:
    """Tells whether a piece's way is open, whatever stands at its end."""
    cdef int target = origin + reach.delta, hurdles = 0, hurdle = EMPTY, index, met = EMPTY
    if not (0 <= target < CELLS and rules.zones[reach.targets][target]):
        return False
    for index in range(reach.length):
        met = pos.at.board[origin + reach.path[index]]
        if met:
            hurdles, hurdle = hurdles + 1, met
            if hurdles > reach.hurdles:
                return False
    if hurdles != reach.hurdles or (reach.lands_behind and not met):
        return False
    return rules.zones[reach.origins][origin] and not spares(rules, pos.at.board[origin], hurdle)

cdef inline bint spares(RulesP rules, int piece, int other) noexcept nogil:
    return piece >> 1 == other >> 1 and rules.pieces[piece].spares_its_like

cdef inline int hand_size(RulesP rules, PositionP pos, int side) noexcept nogil:
    cdef int index, size = 0
    for index in range(rules.kind_count):
        size += pos.at.hands[rules.kinds[index] + side]
    return size
