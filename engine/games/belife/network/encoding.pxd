cimport cython

from turnwire.engine.games.belife cimport layout as be
from turnwire.engine.games.belife.network.bundles cimport BundledSimulation
from turnwire.engine.games.goban cimport layout as g, planes
from turnwire.engine.games.goban.planes cimport ON, SHARED_PLANES
from turnwire.engine.search.network.encoding cimport Encoding
from turnwire.engine.search.network.leaves cimport Choice
from turnwire.engine.support.intrinsics.bits cimport ctz


cdef enum:  # the input planes; a group of five has one for each kind
    FREE = SHARED_PLANES
    MEMBER = SHARED_PLANES + 5
    LACKING = SHARED_PLANES + 10
    COMPLETES = SHARED_PLANES + 15
    THEY_COMPLETE, THEY_NEARLY_COMPLETE, FOR_HIRE, MAY_LEAVE, MAY_ARRIVE

cdef enum:  # the planes of moves
    PLACE = 0
    ARRIVE = 5  # Equipment never arrives, so its plane is used for hires
    HIRED = 7
    LEAVE = 10


@cython.final
cdef class BelifeEncoding(Encoding):
    cdef BundledSimulation game
    cdef short cells[be.CELLS]

    cdef void _draw_piece(self, int point, unsigned char* cell) noexcept nogil
    cdef void _draw_sets(self, int point, unsigned char* cell) noexcept nogil
    cdef int _slot(self, int plane, int point) noexcept nogil
