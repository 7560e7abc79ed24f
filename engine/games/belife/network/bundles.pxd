cimport cython

from turnwire.engine.games.belife cimport layout as be
from turnwire.engine.games.belife.network cimport sets
from turnwire.engine.games.belife.uniform cimport UniformSimulation
from turnwire.engine.games.goban cimport board, layout as g


@cython.final
cdef class BundledSimulation(UniformSimulation):
    cdef be.SetMap found
    cdef short stones[be.CELLS]
    cdef int stone_count

    cdef int is_for_hire(self, int point) noexcept nogil
    cdef int _list_placements(self) except -1 nogil
