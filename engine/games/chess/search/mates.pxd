from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.layout cimport MoveP, PositionP
from turnwire.engine.games.chess.moves cimport generate
from turnwire.engine.games.chess.position cimport make
from turnwire.engine.games.chess.search cimport state as s
from turnwire.engine.games.chess.search.nodes cimport do_move, is_drawn
from turnwire.engine.games.chess.search.state cimport FrameP, ThreadP

cdef bint prove_mate(ThreadP thread, int most_moves) noexcept nogil

cdef bint _is_lost(PositionP pos) noexcept nogil
cdef bint _mates(ThreadP thread, FrameP frame, int move, int left) noexcept nogil
cdef int _mating_move(ThreadP thread, FrameP frame, int left) noexcept nogil
cdef void _write_line(ThreadP thread, MoveP line, int left) noexcept nogil
