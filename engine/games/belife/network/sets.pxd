from libc.string cimport memcpy, memset

from turnwire.engine.games.belife cimport layout as be
from turnwire.engine.games.goban cimport layout as g
from turnwire.engine.support.intrinsics.bits cimport ctz, popcount


cdef enum:
    LANES = 4  # the words that are worked on together, which lets the compiler use SIMD


cdef void map_sets(be.Position* pos, be.SetMap* found) noexcept nogil

cdef inline void _find_members(
    be.SetMap* found, unsigned long long* free, int kinds, int word
) noexcept nogil
cdef inline void _add_links(be.SetMap* found, int kinds, int word) noexcept nogil
cdef void _read_pieces(be.Position* pos, int theirs, unsigned long long* free) noexcept nogil
cdef inline void _add_common(
    unsigned long long* total, unsigned long long* one, unsigned long long* other
) noexcept nogil
cdef inline void _spread(unsigned long long* bits, int words, int stride) noexcept nogil
cdef void _find_largest(be.SetMap* found, int word) noexcept nogil
