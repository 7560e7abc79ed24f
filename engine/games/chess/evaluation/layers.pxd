# The network's architecture, which the search and the trainer share.
#
# Each side's accumulator sums a row of WIDTH numbers for each unit and for each attack feature. The
# board is oriented so that the side plays upwards with its king on the right. The sums are clipped
# and squared, and an output head weighs them, the mover's first. The number of units picks the
# head.

from turnwire.engine.games.chess.layout cimport Bitboard

cdef enum:  # one side's attack features
    MOBILITY = 0  # one for each officer's slot
    PAWN_THREATS = 4
    MINOR_THREATS, MAJOR_THREATS, KING_PRESSURE, SAFE_CHECKS, KING_ATTACKERS
    BEST_PASSER, PASSERS, FEATURES

cdef extern from *:
    "#define TW_WIDTH 128"
    enum: WIDTH "TW_WIDTH"

cdef enum:
    UNIT_ROWS = 2304  # by whether the unit is the other side's, its race, its slot and its square
    ROWS = UNIT_ROWS + 6 * FEATURES * 16  # likewise by feature and value; the rows for 0 are zeros
    HEADS = 8
    ROW_ONE = 255  # the integer that stands for 1 in a row
    HEAD_ONE = 64
    MOST_HEAD = 127  # so that a clipped sum times a weight fits 16 bits, and a side's total 32
    OUTPUT_SCALE = 340  # centipawns

cdef struct Weights:
    short rows[ROWS + 1][WIDTH]  # the last is the bias
    short heads[HEADS][2][WIDTH]
    short offsets[HEADS]  # in centipawns

cdef struct Floats:  # the same in training, with offsets in units of OUTPUT_SCALE
    float rows[ROWS + 1][WIDTH]
    float heads[HEADS][2][WIDTH]
    float offsets[HEADS]

cdef struct Attacks:  # the squares that a side attacks
    Bitboard slots[6]
    Bitboard once
    Bitboard twice

cdef struct Accumulator:  # one side's sums, and the board that they stand for
    short sums[WIDTH]
    Bitboard slots[6]
    Bitboard colours[2]
    unsigned char squares[64]
    unsigned char features[64]  # with room to fill a cache line

cdef struct NnueState:  # one thread's
    Accumulator accumulators[2][2]  # by side, and whether its board is mirrored
    Weights* weights
    int simd

cdef struct Sample:
    Bitboard occupied
    unsigned char pieces[16]  # four bits for each occupied square
    float target  # White's expected result
    short score  # White's
    unsigned char setting  # White's race | Black's << 2 | turn << 4
    unsigned char quiet

ctypedef Attacks* AttacksP
ctypedef Floats* FloatsP
ctypedef NnueState* NnueStateP
ctypedef Sample* SampleP
ctypedef Weights* WeightsP


cdef inline int orientation(int side, int king) noexcept nogil:
    # Returns the mask that orients the board for a side, when XORed with a square.
    return 56 * side ^ (0 if king & 4 else 7)

cdef inline int row_of(int side, int piece, int race, int turned_square) noexcept nogil:
    return ((((piece & 1) ^ side) * 3 + race) * 6 + (piece >> 1)) * 64 + turned_square

cdef inline int feature_row(bint other, int race, int feature, int value) noexcept nogil:
    return UNIT_ROWS + ((other * 3 + race) * FEATURES + feature) * 16 + value

cdef inline int head_of(int units) noexcept nogil:
    return (units - 1) // 4 & HEADS - 1
