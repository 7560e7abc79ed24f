from libc.stdlib cimport abs

from turnwire.engine.games.belife cimport layout as be
from turnwire.engine.games.goban cimport layout as g
from turnwire.engine.support.intrinsics.bits cimport ctz


cdef int list_shifts(be.Position* pos, int cell, int* moves) noexcept nogil

cdef unsigned long long _on_lines(g.Board* b, int cell, int kind) noexcept nogil
cdef unsigned long long _connecting(be.Position* pos, int cell) noexcept nogil
cdef unsigned long long _beside(int down, int across) noexcept nogil
