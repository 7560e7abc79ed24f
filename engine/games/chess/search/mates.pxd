from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.moves cimport generate
from turnwire.engine.games.chess.position cimport make
from turnwire.engine.games.chess.search cimport state as s
from turnwire.engine.games.chess.search.nodes cimport do_move, is_drawn
from turnwire.engine.games.chess.search.state cimport ThreadP

cdef bint prove_mate(ThreadP thread, int most_moves) noexcept nogil
