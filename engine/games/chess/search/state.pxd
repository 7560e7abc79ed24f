# The state of one search thread. All of it starts as zeros.

from turnwire.engine.games.chess.evaluation.layers cimport NnueState
from turnwire.engine.games.chess.layout cimport MAX_MOVES, Bitboard, Key, Move, Position

cdef enum:
    MAX_PLY = 128
    MAX_DEPTH = 100
    LOOK_BACK = 6  # blank frames before the root's
    PAST = 100  # keys before the root's: nothing older can be repeated
    MATE = 32000
    DECISIVE = MATE - 2 * MAX_PLY
    INFINITE = 32001
    NO_SCORE = 32002
    CORRECTIONS = 8192
    PIECE_TO = 832  # a piece-to index is 64 * (piece + 1) + target; 0 is none

cdef enum:  # bounds, as bits
    UPPER = 1
    LOWER = 2
    EXACT = 3

cdef enum:  # the move picker's stages
    TABLE_MOVE, RANK_CAPTURES, GOOD_CAPTURES, RANK_QUIETS, QUIETS, LOSING_CAPTURES

cdef struct Entry:
    unsigned short check
    Move move
    short score
    short value  # the static value
    unsigned char depth  # plus one; 0 in an unused entry
    unsigned char flags  # bound | was on a PV << 2 | age << 3

cdef struct Bucket:
    Entry entries[3]
    short padding

cdef struct Table:
    Bucket* buckets
    Key size
    int age

cdef struct Probe:  # a private copy of an entry, which another thread may overwrite
    Entry* entry
    int move
    int score
    int value
    int depth
    int bound
    bint was_pv

cdef struct Frame:
    Position pos
    Bitboard threats[4]  # by the opponent's pawns; then with its minors, its rooks, and all
    int ply
    int value  # static and corrected; NO_SCORE in check
    int move  # the move being searched from here; 0 for a null move
    int piece_to
    bint quiet
    int killer
    int excluded
    int reduction
    int cutoffs
    int since_null
    int pv_length
    Move pv[MAX_PLY]

cdef struct RootMove:
    long long nodes
    int score
    int pv_length
    Move pv[MAX_PLY]

cdef struct Margins:  # margins.py says what they are
    int late_quiet, late_quiet_slope, late_noisy, late_noisy_slope
    int reduce_non_pv, reduce_cut, reduce_worsening, reduce_cutoffs, reduce_behind_capture
    int spare_pv, spare_check, spare_killer, spare_merit
    int hindsight, deeper, shallower
    int reverse_futility_slope, razor, razor_slope, null, null_slope, null_step, prob_cut
    int prob_cut_improving
    int spent, spent_slope, quiet_futility, quiet_futility_slope, quiet_exchange
    int quiet_merit_slope, noisy_futility, noisy_futility_slope, noisy_exchange_slope
    int quiescent_futility, quiescent_exchange
    int double_extension, triple_extension, aspiration

cdef struct Thread:
    NnueState nnue
    Margins margins
    Table table
    void* signal
    Key noise_key  # hashes a position into a centipawn or two of noise, so that seeds vary play
    long long nodes
    long long node_limit
    long long next_poll
    bint stopped
    int depth
    int seldepth
    int pv_index  # which of the MultiPV lines is being searched
    int root_count
    Key keys[PAST + MAX_PLY + 1]
    Frame frames[LOOK_BACK + MAX_PLY + 2]
    RootMove root_moves[MAX_MOVES]
    short quiet_history[2][4][4096]  # [colour][origin and target threatened][squares]
    short noisy_history[PIECE_TO][2][7]  # [piece-to][target threatened][victim]
    short continuation[PIECE_TO][PIECE_TO]  # [an earlier move's piece-to][piece-to]
    short corrections[4][2][CORRECTIONS]  # [each part key, then the last two moves][colour]

cdef struct Picker:
    int stage
    int first  # the table's move
    int killer
    int threshold  # what a good exchange must gain; NO_SCORE leaves that to history
    bint skip_quiets
    bint skip_losing
    int next
    int count
    int losing  # how many losing captures wait at the front of `ranked`
    int ranked[MAX_MOVES]  # rank << 15 | move

cdef struct Node:
    Margins* margins
    Probe probe
    int alpha
    int beta
    int depth
    bint pv
    bint cut  # expected to fail high
    bint improving
    int raw  # the static value before correction
    int estimate  # the static value, or the table's score where that says more
    int best
    int best_move
    int tried
    int failed_count
    Move failed[48]

ctypedef Bucket* BucketP
ctypedef Frame* FrameP
ctypedef Node* NodeP
ctypedef Picker* PickerP
ctypedef Probe* ProbeP
ctypedef Table* TableP
ctypedef Thread* ThreadP


cdef inline Bucket* bucket_of(Table* table, Key key) noexcept nogil:
    return table.buckets + ((key >> 32) * table.size >> 32)

cdef inline int piece_to_of(Position* pos, int move) noexcept nogil:
    return 64 * (pos.squares[move & 63] + 1) + (move >> 6 & 63)

cdef inline short* quiet_entry(Thread* thread, Frame* frame, int move) noexcept nogil:
    cdef Bitboard threats = frame.threats[3]
    cdef int exposure = (threats >> (move & 63) & 1) + 2 * (threats >> (move >> 6 & 63) & 1)
    return &thread.quiet_history[frame.pos.turn][exposure][move & 4095]

cdef inline short* noisy_entry(Thread* thread, Frame* frame, int move) noexcept nogil:
    cdef int target = move >> 6 & 63
    cdef int victim = frame.pos.squares[target] >> 1
    cdef int piece_to = piece_to_of(&frame.pos, move)
    return &thread.noisy_history[piece_to][frame.threats[3] >> target & 1][victim]

cdef inline short* correction_entry(Thread* thread, Frame* frame, int part) noexcept nogil:
    cdef Key last_moves = 831 * (frame - 2).piece_to + 7 * (frame - 1).piece_to
    cdef Key key = frame.pos.part_keys[part] if part < 3 else last_moves
    return &thread.corrections[part][frame.pos.turn][key % CORRECTIONS]

cdef inline int history_of(Thread* thread, Frame* frame, int move) noexcept nogil:
    cdef int piece_to = piece_to_of(&frame.pos, move)
    return (quiet_entry(thread, frame, move)[0]
            + thread.continuation[(frame - 1).piece_to][piece_to]
            + thread.continuation[(frame - 2).piece_to][piece_to]
            + thread.continuation[(frame - 4).piece_to][piece_to] // 2)
