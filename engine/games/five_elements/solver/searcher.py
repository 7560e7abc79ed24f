"""The ruleset's `Searcher`, which answers `solve` and gives the hint that `genmove` plays."""

from collections.abc import Callable

from turnwire.engine.games.five_elements.rules.board import LevelBoard
from turnwire.engine.games.five_elements.rules.position import read_position
from turnwire.engine.games.five_elements.solver.portfolio import MEGABYTES, Portfolio
from turnwire.engine.games.five_elements.solver.search import heuristic_move
from turnwire.engine.rules.game import Game
from turnwire.engine.search.searcher import Job, Searcher
from turnwire.protocol.values import PASS, RESIGN, Decision, Info, Line, Solution


class Solver(Searcher):
    """A searcher that keeps only its last solution, so that successive hints follow one plan."""

    megabytes = MEGABYTES

    def __init__(self, megabytes: int) -> None:
        self._megabytes = megabytes
        self._plan: tuple[str, ...] = ()
        self._along: dict[str, int] = {}
        """The positions on the way, each with the number of the plan's moves that lead to it."""

    def clear(self) -> None:
        self._plan, self._along = (), {}

    @classmethod
    def moves_left(cls, game: Game) -> float:
        return 2.0  # one search that succeeds gives all the later moves

    def solve(self, job: Job) -> Solution:
        board = _board(job.game)
        solution = self._portfolio(board, job).run(self._rest_of_plan(job.game))
        if solution.moves:
            self._adopt(board, solution.moves)
        return solution

    def search(self, job: Job) -> Decision:
        if job.limit.only:
            return self._choose(job)
        if (plan := self._rest_of_plan(job.game)) and not job.limit.endless:
            lines = (Line(plan, mate=len(plan)),)
            return Decision(plan[0], Info(seconds=job.signal.elapsed(), lines=lines))
        solution = self.solve(job)
        moves, info = solution.moves, solution.info
        if solution.status == "unsolvable":
            return Decision(RESIGN if job.may_resign else PASS, info)
        return Decision(moves[0] if moves else heuristic_move(_board(job.game)), info)

    def _choose(self, job: Job) -> Decision:
        """Solves the position after each move in `limit.only`, and chooses the best of them."""
        found: list[tuple[str, ...]] = []
        nodes = 0
        for move in job.limit.only:
            job.game.play(move)
            left = None if job.limit.nodes is None else job.limit.nodes - nodes
            each = job._replace(limit=job.limit._replace(nodes=left), report=None)
            status, moves, info = self._portfolio(_board(job.game), each).run()
            job.game.undo()
            nodes += info.nodes
            if status in ("optimal", "solved"):
                found.append((move, *moves))
            if job.signal.expired():
                break
        lines = tuple(Line(moves, mate=len(moves)) for moves in sorted(found, key=len))
        best = lines[0].moves[0] if lines else job.limit.only[0]
        return Decision(best, Info(nodes, job.signal.elapsed(), lines=lines))

    def _portfolio(self, board: LevelBoard, job: Job) -> Portfolio:
        return Portfolio(board, job.limit, job.signal, self._megabytes, _reporter(job))

    def _rest_of_plan(self, game: Game) -> tuple[str, ...]:
        return self._plan[self._along.get(game.position(), len(self._plan)) :]

    def _adopt(self, board: LevelBoard, moves: tuple[str, ...]) -> None:
        self._plan, self._along = moves, {}
        for played, move in enumerate(moves):
            self._along[str(board.position())] = played
            board.play(board.legal()[move])


def _board(game: Game) -> LevelBoard:
    return LevelBoard(read_position(game.position()))


def _reporter(job: Job) -> Callable[[Info], None] | None:
    """Returns a callback that passes progress on, at most once in the job's interval."""
    due = job.interval

    def report(info: Info) -> None:
        nonlocal due
        if job.report and info.seconds >= due:
            due = info.seconds + job.interval
            job.report(info)

    return report if job.report else None
