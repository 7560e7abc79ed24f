# The terms of the evaluation. A score packs a middle-game and an endgame value into one int.
# A side is scored by its own army's weights, on a board turned so that it plays upwards.

from turnwire.engine.games.chess.layout cimport (
    PAWN_PART, Army, Bitboard, Key, Position, king_of
)

cdef enum:
    FULL_PHASE = 24
    FULL_SCALE = 64
    CACHED_STRUCTURES = 8192

cdef struct Weights:  # "officer" indices count the slots from KNIGHT
    int material[5]  # by slot
    int placement[384]  # by slot and square, mirrored so that the king is on the right
    int tempo[1]
    int castling[3]  # by the number of rights
    int space[1]

    int mobility[112]  # by officer and safe moves
    int with_pawns[4]  # by officer, for each pawn above five
    int pair[4]
    int king_distance[4]
    int enemy_king_distance[4]
    int outpost[4]  # by minor officer, and whether a pawn supports it
    int outpost_in_reach[2]
    int behind_pawn[2]
    int same_colour_pawns[3]  # a bishop's: its own, its own blocked, the enemy's
    int long_diagonal[1]
    int open_file[4]  # by major officer: half open, open

    int doubled[4]  # by distance from the edge
    int isolated[2]  # by whether the file is half open
    int backward[2]
    int supported[8]  # by rank, from here to `passer_guarded`
    int phalanx[8]
    int rammed[8]
    int candidate[8]
    int passed[8]
    int passer_supported[8]
    int passer_king_distance[8]
    int passer_enemy_king_distance[8]
    int passer_blocked[8]
    int passer_may_step[8]
    int passer_may_run[8]
    int passer_guarded[8]
    int passer_unstoppable[1]
    int passer_backed[2]  # a major officer behind it: its own, the enemy's

    int shelter[64]  # by whether it is the king's file, distance from the edge, and rank
    int storm[32]
    int blocked_storm[8]
    int king_pawn_distance[1]
    int flank_attacks[1]

    int threat[40]  # by attacker up to ROOK, whether the victim is well guarded, and victim
    int king_threat[2]  # to a pawn, to an officer
    int hanging[2]
    int push_threat[1]
    int queen_harassed[3]  # by the officer that can safely attack her next
    int restricted[1]

    # These add up to the danger to the enemy king, which counts as its square.
    int danger_base[1]
    int danger_attacker[4]
    int danger_attacks[1]
    int danger_weak_squares[1]
    int danger_safe_check[4]
    int danger_unsafe_checks[1]
    int danger_no_queen[1]
    int danger_missing_cover[1]
    int danger_defenders[1]
    int danger_flank[1]

cdef struct Structure:  # what depends on the pawns and kings alone
    Key key
    Bitboard passers
    int score

cdef struct Side:
    Army* army
    Weights* weights
    int* counts  # NULL, or where the trainer learns how often each weight was used
    int colour
    int king
    int mirror  # turns a square into its index in `placement`
    int danger  # to the enemy king
    Bitboard pawns
    Bitboard zone  # around the king
    Bitboard covers[6]  # by slot
    Bitboard cover
    Bitboard double_cover

ctypedef Side* SideP
ctypedef Structure* StructureP
ctypedef Weights* WeightsP


cdef inline int worth(Side* side, int* term, int index, int count) noexcept nogil:
    if side.counts:
        side.counts[term - <int*>side.weights + index] += count
    return term[index] * count

cdef inline Key structure_key(Position* pos) noexcept nogil:
    cdef int kings = 64 * king_of(pos, 0) + king_of(pos, 1)
    return pos.part_keys[<int>PAWN_PART] ^ kings * 0x9E3779B97F4A7C15ULL

cdef inline int middle_of(int score) noexcept nogil:
    return <short>score

cdef inline int end_of(int score) noexcept nogil:
    return (score + 0x8000) >> 16

cdef inline int distance(int a, int b) noexcept nogil:
    cdef int files = (a & 7) - (b & 7), ranks = (a >> 3) - (b >> 3)
    return max(max(files, -files), max(ranks, -ranks))

cdef inline int from_edge(int line) noexcept nogil:
    return min(line, 7 - line)

cdef inline int rank_for(int colour, int square) noexcept nogil:
    return square >> 3 ^ 7 * colour

cdef inline Bitboard forward(int colour, Bitboard squares) noexcept nogil:
    return squares >> 8 if colour else squares << 8

cdef inline Bitboard beside(Bitboard squares) noexcept nogil:
    return squares << 1 & 0xFEFEFEFEFEFEFEFEULL | squares >> 1 & 0x7F7F7F7F7F7F7F7FULL

cdef inline Bitboard ahead(int colour, Bitboard squares) noexcept nogil:
    squares = forward(colour, squares)
    squares |= squares >> 8 if colour else squares << 8
    squares |= squares >> 16 if colour else squares << 16
    return squares | (squares >> 32 if colour else squares << 32)
