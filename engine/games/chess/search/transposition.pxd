from turnwire.engine.games.chess.search cimport state as s
from turnwire.engine.games.chess.search.state cimport FrameP, ProbeP, TableP

cdef void tt_probe(TableP table, FrameP frame, ProbeP probe) noexcept nogil
cdef void tt_store(
    TableP table, FrameP frame, ProbeP probe, int move, int score, int value, int depth, int bound
) noexcept nogil

cdef inline int _staleness(TableP table, int flags) noexcept nogil
