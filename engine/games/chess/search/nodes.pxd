from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.evaluation.nnue cimport evaluate
from turnwire.engine.games.chess.moves cimport generate
from turnwire.engine.games.chess.position cimport is_material_draw, key_after, make, make_null
from turnwire.engine.games.chess.search cimport state as s
from turnwire.engine.games.chess.search.history cimport corrected
from turnwire.engine.games.chess.search.move_picker cimport init_picker, next_move
from turnwire.engine.games.chess.search.see cimport capture_value, see_ge
from turnwire.engine.games.chess.search.state cimport FrameP, NodeP, ThreadP
from turnwire.engine.games.chess.search.transposition cimport tt_probe, tt_store
from turnwire.engine.support.signal cimport Signal

cdef void do_move(ThreadP thread, FrameP frame, int move) noexcept nogil
cdef bint is_drawn(ThreadP thread, FrameP frame) noexcept nogil
cdef void static_eval(ThreadP thread, FrameP frame, NodeP node) noexcept nogil
cdef int quiesce(ThreadP thread, FrameP frame, int alpha, int beta) noexcept nogil

cdef inline bint _is_futile(FrameP frame, NodeP node, int move) noexcept nogil
cdef inline void _try_captures(ThreadP thread, FrameP frame, NodeP node) noexcept nogil
