from turnwire.engine.games.chess.evaluation.terms cimport SideP, StructureP

cdef void score_structure(SideP white, SideP black, StructureP structure) noexcept nogil
