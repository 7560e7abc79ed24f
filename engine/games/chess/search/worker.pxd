from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer

from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.board cimport Board, spell
from turnwire.engine.games.chess.evaluation.evaluator cimport ChessEvaluator
from turnwire.engine.games.chess.evaluation.nnue cimport evaluate
from turnwire.engine.games.chess.moves cimport generate
from turnwire.engine.games.chess.search cimport state as s
from turnwire.engine.games.chess.search.alphabeta cimport search
from turnwire.engine.games.chess.search.mates cimport prove_mate
from turnwire.engine.support.signal cimport Signal
