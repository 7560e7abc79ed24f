from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.layout cimport PositionP
from turnwire.engine.games.chess.position cimport key_after
from turnwire.engine.games.chess.search cimport history as h, state as s
from turnwire.engine.games.chess.search.move_picker cimport init_picker, map_threats, next_move
from turnwire.engine.games.chess.search.nodes cimport do_move, is_drawn, quiesce, static_eval
from turnwire.engine.games.chess.search.see cimport capture_value, see_ge
from turnwire.engine.games.chess.search.state cimport FrameP, NodeP, PickerP, ThreadP
from turnwire.engine.games.chess.search.transposition cimport tt_probe, tt_store

cdef int search(
    ThreadP thread, FrameP frame, int alpha, int beta, int depth, bint cut
) noexcept nogil

cdef inline int _base_reduction(NodeP node, bint quiet) noexcept nogil
cdef inline bint _tt_cutoff(FrameP frame, NodeP node) noexcept nogil
cdef inline void _read_trend(FrameP frame, NodeP node) noexcept nogil
cdef inline int _null_move(ThreadP thread, FrameP frame, NodeP node) noexcept nogil
cdef int _prob_cut(ThreadP thread, FrameP frame, NodeP node) noexcept nogil
cdef inline int _prune_node(ThreadP thread, FrameP frame, NodeP node) noexcept nogil
cdef inline bint _checks_directly(PositionP pos, int move) noexcept nogil
cdef inline bint _may_prune(FrameP frame, NodeP node) noexcept nogil
cdef inline bint _can_skip_quiets(FrameP frame, NodeP node) noexcept nogil
cdef inline bint _prune_move(
    FrameP frame, NodeP node, PickerP picker, int move, int history
) noexcept nogil
cdef inline bint _may_be_singular(ThreadP thread, FrameP frame, NodeP node) noexcept nogil
cdef int _singular_extension(ThreadP thread, FrameP frame, NodeP node) noexcept nogil
cdef inline int _reduction(FrameP frame, NodeP node, int history) noexcept nogil
cdef inline int _search_move(
    ThreadP thread, FrameP frame, NodeP node, int depth, int history
) noexcept nogil
cdef inline void _record(FrameP frame, NodeP node, int move, int score) noexcept nogil
cdef int _root_index(ThreadP thread, int move) noexcept nogil
cdef void _promote_root_move(ThreadP thread, FrameP frame, int score, bint exact) noexcept nogil
cdef inline void _try_moves(ThreadP thread, FrameP frame, NodeP node) noexcept nogil
cdef inline void _finish_node(ThreadP thread, FrameP frame, NodeP node) noexcept nogil
