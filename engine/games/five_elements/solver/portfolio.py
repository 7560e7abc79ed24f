"""Solves one position by alternating the proof search with ever wider beam searches."""

from collections.abc import Callable

from turnwire.engine.games.five_elements.rules.board import LevelBoard
from turnwire.engine.games.five_elements.solver.bound import LowerBound
from turnwire.engine.games.five_elements.solver.search import BeamSearch, ProofSearch, SolverSearch
from turnwire.engine.support.signal import Signal
from turnwire.protocol.values import Info, Limit, Line, Solution

MEGABYTES = 256
_NO_CEILING = 2**31
_SLICE = 20_000
"""The positions between checks on progress, and the proof's head start with a keeper."""
_HAND_START = 3000
"""The proof's head start with a hand, where solutions are short and a narrow beam is cheap."""
_PROOF_SHARE = 32
"""The proof tries this many positions for each of a beam's, which cost several times as much."""
_URGENT_AFTER = 1_000_000
_URGENT_SHARE = 4
"""The proof's share after `_URGENT_AFTER` positions, for as long as no solution is known."""
_WIDENING = 4


class Portfolio:
    """One run of the solver. `limit.nodes` bounds positions, and `limit.depth` the solution.

    A beam's solution is the answer if time or memory runs out. It also shortens the proof, which
    then only has to rule out anything better.
    """

    def __init__(
        self,
        board: LevelBoard,
        limit: Limit,
        signal: Signal,
        megabytes: int = MEGABYTES,
        progress: Callable[[Info], None] | None = None,
    ) -> None:
        self._board = board
        self._limit = limit
        self._signal = signal
        self._budget = megabytes << 20
        self._progress = progress
        self._bound = LowerBound(board)
        self._best: tuple[str, ...] = ()
        self._nodes = 0
        self._floor = 1
        self._proof: ProofSearch | None = None
        self.stored = self.bytes_used = 0
        """The positions that the proof kept, and the memory that they took."""

    def run(self, known: tuple[str, ...] = ()) -> Solution:
        """Returns the best solution found, starting from a `known` solution if there is one."""
        if self._board.solved:
            return Solution("optimal")
        self._best = known
        self._proof = ProofSearch(self._board, self._budget * 3 // 4, self._ceiling, self._bound)
        effort, width = _SLICE if self._board.keeper else _HAND_START, 4
        while not self._spent:
            if self._proof and self._prove(self._proof, effort):
                return Solution("unsolvable", info=self._info())
            if self._floor >= self._ceiling or not (self._proof or width):
                break
            if width:
                effort, width = self._run_beam(width)
        if not self._best:
            return Solution("unknown", info=self._info())
        proved = self._floor >= len(self._best)
        return Solution("optimal" if proved else "solved", self._best, self._info())

    def _prove(self, proof: ProofSearch, effort: int) -> bool:
        """Continues the proof, and returns True if it shows that there is no solution."""
        proof.ceiling = self._ceiling
        self._advance(proof, effort)
        self.stored, self.bytes_used = proof.store.count, proof.store.bytes_used
        self._floor = self._ceiling if proof.ended and not proof.full else proof.floor
        if proof.ended:
            self._proof = None
        return proof.exhausted and not self._best

    def _run_beam(self, width: int) -> tuple[int, int]:
        """Runs one beam. Returns the proof's next effort, and the next width (0 if none helps)."""
        budget = self._budget // 4 if self._proof else self._budget
        beam = BeamSearch(self._board, budget, self._ceiling, self._bound, width)
        self._advance(beam, _NO_CEILING)
        effort = max(_SLICE, _PROOF_SHARE * beam.nodes)
        if not self._best:
            effort = min(effort, max(_URGENT_AFTER - self._nodes, _URGENT_SHARE * beam.nodes))
        if beam.full and self._proof:
            return _NO_CEILING, width  # again, once it can have the proof's memory
        return effort, width * _WIDENING if beam.narrowed and not beam.full else 0

    def _advance(self, search: SolverSearch, effort: int) -> None:
        goal = self._nodes + effort
        if self._limit.nodes is not None:
            goal = min(goal, self._limit.nodes)
        while not (search.ended or self._spent or self._nodes >= goal):
            before = search.nodes
            search.run(min(_SLICE, goal - self._nodes), self._signal)
            self._nodes += search.nodes - before
            self._best = search.solution() or self._best
            if isinstance(search, ProofSearch):
                self._floor = search.floor
            if self._progress:
                self._progress(self._info())

    @property
    def _ceiling(self) -> int:
        """The length that a solution must be under to be of interest."""
        depth = _NO_CEILING if self._limit.depth is None else self._limit.depth + 1
        return min(len(self._best) or _NO_CEILING, depth)

    @property
    def _spent(self) -> bool:
        if self._limit.nodes is not None and self._nodes >= self._limit.nodes:
            return True
        content = bool(self._best) and self._signal.elapsed() >= self._signal.soft
        return content or bool(self._signal.expired())

    def _info(self) -> Info:
        """Returns the progress. Its `depth` is a proved lower bound on a solution's length."""
        lines = (Line(self._best, mate=len(self._best)),) if self._best else ()
        depth = self._floor if self._floor < _NO_CEILING else None
        return Info(self._nodes, self._signal.elapsed(), depth, lines=lines)
