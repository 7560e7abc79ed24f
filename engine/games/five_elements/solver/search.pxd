from turnwire.engine.games.five_elements.rules cimport cells as c
from turnwire.engine.games.five_elements.rules.board cimport LevelBoard, Moves
from turnwire.engine.games.five_elements.solver.bound cimport LowerBound
from turnwire.engine.games.five_elements.solver.store cimport NodeStore
from turnwire.engine.support.signal cimport Signal


cdef class SolverSearch:
    cdef LevelBoard start, parent, child
    cdef Moves moves
    cdef readonly NodeStore store
    cdef public unsigned int ceiling
    cdef readonly unsigned long long nodes
    cdef readonly bint ended, full
    cdef unsigned int heads[1024]
    cdef unsigned int current, last, turns
    cdef int options, tried

    cdef void open_next(self) noexcept nogil
    cdef void try_move(self) noexcept nogil
    cdef unsigned int pick(self) noexcept nogil
    cdef int list_moves(self) noexcept nogil
    cdef void visit(self, unsigned int turns) noexcept nogil
    cdef void enqueue(self, int place, unsigned int turns) noexcept nogil


cdef class ProofSearch(SolverSearch):
    cdef LowerBound bound
    cdef readonly unsigned int floor
    cdef size_t waiting
    cdef bint cut, scouting

    cdef bint admits(self, unsigned int turns, int ahead) noexcept nogil


cdef class BeamSearch(SolverSearch):
    cdef LowerBound bound
    cdef size_t width
    cdef unsigned int layer, stale
    cdef int best_heuristic
    cdef readonly bint narrowed

    cdef void select(self) noexcept nogil
