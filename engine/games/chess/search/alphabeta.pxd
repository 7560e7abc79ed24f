from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.position cimport key_after
from turnwire.engine.games.chess.search cimport state as s
from turnwire.engine.games.chess.search.history cimport (
    bonus_for, learn_correction, learn_from_cutoff, update_continuation
)
from turnwire.engine.games.chess.search.move_picker cimport init_picker, map_threats, next_move
from turnwire.engine.games.chess.search.nodes cimport do_move, is_drawn, quiesce, static_eval
from turnwire.engine.games.chess.search.see cimport capture_value, see_ge
from turnwire.engine.games.chess.search.state cimport FrameP, ThreadP
from turnwire.engine.games.chess.search.transposition cimport tt_probe, tt_store

cdef int search(
    ThreadP thread, FrameP frame, int alpha, int beta, int depth, bint cut
) noexcept nogil
