"""Drives a Monte Carlo tree search: its limits, threads, use of time, reports and resignation."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from heapq import nlargest
from math import inf
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar, cast

from turnwire.engine.rules.faults import NO_MOVE, RulesError
from turnwire.engine.rules.game import Game, Ply
from turnwire.engine.search.rave import Rave
from turnwire.engine.search.searcher import FULL_SKILL, Job, Searcher
from turnwire.engine.search.simulation import Simulation
from turnwire.engine.search.tree import MoveStats, Tree
from turnwire.engine.support.signal import Signal
from turnwire.protocol.errors import Code
from turnwire.protocol.options import Settings
from turnwire.protocol.values import PASS, Decision, Info, Line

if TYPE_CHECKING:
    from turnwire.engine.search.network.encoding import Encoding
    from turnwire.engine.search.network.evaluator import Evaluator

G = TypeVar("G", bound=Game)

_POLL_SECONDS = 0.02
"""The seconds between checks of the soft time limit. The kernel checks the hard limit itself."""
_OVERTIME = 2.0
"""An unclear search may take this many times its soft limit."""
_DEFAULT_DEPTH = 10
_FORCED_PLAYOUTS = 64
_HOPELESS = 0.04
_CONVINCING_PLAYOUTS = 300
_PLAYOUTS_TO_AN_EVALUATION = 50
"""A network evaluation counts as this many playouts, so that skill levels mean about the same."""
_UNBOUNDED = 2**31 - 1
_HUGE_LEAD = 1e6
MovePath = list[tuple[int, int]]
"""The (player, move) pairs that lead from the tree's previous root to the new root."""


class MctsWorker(Protocol):
    """One thread's part in the search: `Rave` with playouts, or `Puct` with a network."""

    simulation: Simulation

    def set_root(self, moves: list[int], path: MovePath | None) -> object:
        """Sets the root moves, reusing the subtree at `path`. `Tree.compact` must follow."""

    def run(self, signal: Signal, pause: Signal) -> None:
        """Searches until a signal expires, the budget is spent or the tree is full."""

    def move_stats(self) -> list[MoveStats]: ...


class _Root(NamedTuple):
    """The position and the network of the previous search, which tell if its tree can be reused."""

    origin: tuple[str, str | None]
    history: list[Ply]
    network: object


class MctsSearcher(Searcher, Generic[G]):
    """The base of every Monte Carlo searcher.

    A subclass supplies a `Simulation`, converts between moves and their numbers in it, and supplies
    an `Encoding` for networks.
    """

    takes_network = True
    playouts_per_depth: ClassVar[int] = 100
    """A limit of depth N allows this many playouts, times N squared."""
    parallel: ClassVar[bool] = True
    """Whether simulations run without the GIL, so that several threads can search."""
    scored: ClassVar[bool] = True
    """Whether playouts end with a margin in points."""
    training_options: ClassVar[Settings] = {}
    """The ruleset options to use in self-play."""

    def __init__(self, megabytes: int) -> None:
        self._bytes = megabytes << 20
        self._tree = Tree(self._bytes)
        self._evaluator: Evaluator | None = None
        self._root: _Root | None = None

    @abstractmethod
    def simulation(self, game: G, seed: int, signal: Signal) -> Simulation: ...

    @abstractmethod
    def encoding(self, game: G, seed: int, signal: Signal, vocabulary: Any) -> Encoding:
        """Returns the game's encoding. Import its module only here, since it needs numpy."""

    @abstractmethod
    def encode(self, game: G, move: str) -> int: ...

    @abstractmethod
    def spell(self, game: G, move: int) -> str: ...

    @classmethod
    def vocabulary(cls, game: G) -> Any:
        """Returns the JSON data that a new network's file must store for `encoding`."""
        return None

    def shortlist(self, game: G, legal: list[str], job: Job) -> list[str]:
        """Returns the moves to choose among in play. Analysis considers every move."""
        return legal

    def stalls(self, game: G, move: str) -> bool:
        """Returns whether a move only delays the end, which a losing network is apt to do."""
        return False

    def give_up(self, game: G, choices: list[str], job: Job) -> str | None:
        """Returns what to play when every choice loses, or None to play the best one anyway.

        The default is None, because playouts that know nothing of a game prove too little.
        """
        return None

    def clear(self) -> None:
        self._tree.clear()
        self._root = self._evaluator = None

    def search(self, job: Job) -> Decision:
        game, workers = cast(G, job.game), self._new_workers(job)
        first = workers[0]
        choices = list(job.limit.only) or self._choices(game, job, first.simulation)
        if not choices:  # the tree needs a root with a move
            raise RulesError(Code.INTERNAL, NO_MOVE)
        path, self._root = self._path(game), None  # a search that fails leaves nothing to reuse
        first.set_root([self.encode(game, move) for move in choices], path)
        self._tree.compact(0, job.signal)
        self._tree.set_budget(self._playouts(job, len(choices)))
        self._run_workers(job, workers)
        self._root = _Root((game.ruleset, game.start), game.history.copy(), job.network)
        moves = first.move_stats()
        info, best = self._info(job, first, moves), max(moves)
        lost = best.playouts >= _CONVINCING_PLAYOUTS and best.wins < _HOPELESS * best.playouts
        free = len(choices) > 1 and not job.limit.only and not job.limit.endless
        instead = self.give_up(game, choices, job) if lost and free else None
        return Decision(instead or info.lines[0].moves[0], info)

    def _new_workers(self, job: Job) -> Sequence[MctsWorker]:
        game, owners = cast(G, job.game), job.limit.ownership
        seeds = [job.seed + (n << 32) for n in range(job.threads if self.parallel else 1)]
        self._use_network(job)
        if self._evaluator is None:
            return [Rave(self._tree, self.simulation(game, n, job.signal), owners) for n in seeds]
        vocabulary = self._evaluator.network.vocabulary
        encodings = [self.encoding(game, seed, job.signal, vocabulary) for seed in seeds]
        return [self._evaluator.new_worker(self._tree, e, owners, job.skill) for e in encodings]

    def _use_network(self, job: Job) -> None:
        """Starts a new tree if the network has changed. Its cache takes a quarter of the memory."""
        if self._root and self._root.network is job.network:
            return
        cache_bytes = self._bytes // 4 if job.network else 0
        self._root, self._evaluator, self._tree = None, None, Tree(self._bytes - cache_bytes)
        if job.network:
            from turnwire.engine.search.network.evaluator import Evaluator

            self._evaluator = Evaluator(job.network, cache_bytes, job.seed)

    def _choices(self, game: G, job: Job, simulation: Simulation) -> list[str]:
        legal, sensible = game.legal(), simulation.root_moves()
        moves = legal if job.limit.endless else self.shortlist(game, legal, job)
        moves = [move for move in moves if self.encode(game, move) in sensible]
        if job.network and not job.limit.endless:
            moves = [move for move in moves if not self.stalls(game, move)]
        return moves or ([PASS] if PASS in legal else legal)

    def _path(self, game: G) -> MovePath | None:
        """Returns the plies played since the last search, or None if that was of another game."""
        if self._root is None or self._root.origin != (game.ruleset, game.start):
            return None
        known = len(self._root.history)
        if game.history[:known] != self._root.history:
            return None
        since = game.history[known:]
        return [(game.players.index(player), self.encode(game, move)) for player, move in since]

    def _playouts(self, job: Job, choices: int) -> int:
        """Returns the most playouts that the job's limits and skill level allow."""
        limit, bounds = job.limit, []
        if limit.nodes is not None:
            bounds.append(limit.nodes)
        if limit.depth is not None:
            bounds.append(self.playouts_per_depth * limit.depth**2)
        if not limit.endless:
            if not bounds and choices == 1:
                bounds.append(_FORCED_PLAYOUTS)
            if not bounds and job.signal.hard == inf:
                bounds.append(self.playouts_per_depth * _DEFAULT_DEPTH**2)
            if job.skill < FULL_SKILL:
                worth = _PLAYOUTS_TO_AN_EVALUATION if job.network else 1
                bounds.append(round(4 * 1.55**job.skill / worth))
        return max(1, min([*bounds, _UNBOUNDED]))

    def _run_workers(self, job: Job, workers: Sequence[MctsWorker]) -> None:
        tree, signal, (first, *helpers) = self._tree, job.signal, workers
        report_at = job.interval
        while True:
            with _helper_threads(helpers, signal):
                while not tree.is_full():
                    first.run(signal, Signal(hard=min(_POLL_SECONDS, max(job.interval, 0.001))))
                    if tree.spent or signal.expired() or self._can_stop_early(signal, first):
                        return
                    if job.report and signal.elapsed() >= report_at:
                        job.report(self._info(job, first, first.move_stats()))
                        report_at = signal.elapsed() + job.interval
            least_visits = 8
            while least_visits == 8 or tree.used > tree.capacity // 2:
                least_visits *= 2
                tree.compact(min(least_visits, _UNBOUNDED), signal)

    def _can_stop_early(self, signal: Signal, worker: MctsWorker) -> bool:
        """Returns whether the rest of a flexible time budget is better saved for later moves."""
        elapsed = signal.elapsed()
        if signal.soft >= signal.hard or elapsed < signal.soft / 3:
            return False
        best, *others = nlargest(4, worker.move_stats())
        won = best.wins > (1 - _HOPELESS) * max(best.playouts, _CONVINCING_PLAYOUTS)
        if won or not others or elapsed >= _OVERTIME * signal.soft:
            return True
        if elapsed < signal.soft:
            to_come = self._tree.playouts * (signal.soft / elapsed - 1)
            return best.visits - others[0].visits > to_come
        rivals = [other for other in others if other.visits * 8 > best.visits]
        return all(rival.estimate <= best.estimate for rival in rivals)

    def _info(self, job: Job, worker: MctsWorker, moves: list[MoveStats]) -> Info:
        best, *others = nlargest(max(job.limit.lines, 1), moves)
        shown = [best, *(other for other in others if other.visits)]
        lines = tuple(self._line(cast(G, job.game), stats) for stats in shown)
        tree, depth = self._tree, len(lines[0].moves)
        side = 1 if job.game.turn == job.game.players[0] else -1
        ownership = tuple(side * share for share in worker.simulation.ownership())
        seconds, deepest = job.signal.elapsed(), max(tree.deepest, depth)
        policy = self._policy(cast(G, job.game), moves) if job.limit.policy else ()
        return Info(tree.playouts, seconds, depth, deepest, lines, ownership, policy)

    def _policy(self, game: G, moves: list[MoveStats]) -> tuple[tuple[str, float], ...]:
        return tuple(
            (self.spell(game, self._tree.variation(stats.place)[0]), stats.prior)
            for stats in moves
            if stats.prior is not None
        )

    def _line(self, game: G, stats: MoveStats) -> Line:
        moves = tuple(self.spell(game, move) for move in self._tree.variation(stats.place))
        winrate, score = stats.estimate, None
        if stats.playouts:
            winrate = stats.wins / stats.playouts
            lead = max(-_HUGE_LEAD, min(stats.lead / stats.playouts, _HUGE_LEAD))
            score = round(100 * lead) if self.scored else None
        winrate = float(stats.mate > 0) if stats.mate else max(0.0, min(winrate, 1.0))
        return Line(moves, score, stats.mate, winrate, stats.visits, stats.prior)


@contextmanager
def _helper_threads(workers: Sequence[MctsWorker], signal: Signal) -> Iterator[None]:
    """Runs each worker on a thread of its own for as long as the block lasts."""
    pause = Signal()
    with ThreadPoolExecutor(len(workers) or 1, "turnwire-mcts") as threads:
        try:
            helpers = [threads.submit(worker.run, signal, pause) for worker in workers]
            yield
        finally:
            pause.stop()
    for helper in helpers:
        helper.result()
