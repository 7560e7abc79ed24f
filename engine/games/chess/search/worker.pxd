from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer

from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.board cimport Board, spell
from turnwire.engine.games.chess.evaluation.evaluator cimport ChessEvaluator
from turnwire.engine.games.chess.evaluation.nnue cimport evaluate
from turnwire.engine.games.chess.moves cimport generate
from turnwire.engine.games.chess.search cimport state as s
from turnwire.engine.games.chess.search.alphabeta cimport search
from turnwire.engine.games.chess.search.mates cimport prove_mate
from turnwire.engine.games.chess.search.state cimport ThreadP
from turnwire.engine.support.signal cimport Signal

cdef void _search_line(ThreadP thread) noexcept nogil
cdef void _search_lines(ThreadP thread, int lines) noexcept nogil
cdef double _time_factor(ThreadP thread, int stability, int fall) noexcept nogil
cdef int _mate_length(ThreadP thread, bint finishing) noexcept nogil
