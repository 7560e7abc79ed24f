from libc.string cimport memcpy

from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.board cimport Board, spell
from turnwire.engine.games.chess.layout cimport MoveP, Position, PositionP
from turnwire.engine.games.chess.moves cimport generate
from turnwire.engine.games.chess.position cimport make

cdef int _last_square(bytes san) noexcept
cdef int _write(PositionP pos, int move, char* text) noexcept
cdef int _write_origin(PositionP pos, int move, bint needs_file, char* text) noexcept
