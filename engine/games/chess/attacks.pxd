from turnwire.engine.games.chess.layout cimport ArmyP, Key

cdef Key scramble(Key seed) noexcept nogil
cdef ArmyP army_tables(str name) except NULL
