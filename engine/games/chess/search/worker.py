"""One search thread: its memory, iterative deepening, aspiration windows and time management."""

import mmap
from collections.abc import Callable, Mapping

import cython

from turnwire.engine.games.chess.search.wdl import win_draw_loss
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import Info, Limit, Line

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.games.chess.board import Board, spell
    from turnwire.engine.games.chess.evaluation.evaluator import ChessEvaluator
    from turnwire.engine.games.chess.evaluation.nnue import evaluate
    from turnwire.engine.games.chess.moves import generate
    from turnwire.engine.games.chess.search import state as s
    from turnwire.engine.games.chess.search.alphabeta import search
    from turnwire.engine.games.chess.search.mates import prove_mate
    from turnwire.engine.support.intrinsics.cpython import (
        Py_buffer,
        PyBUF_WRITABLE,
        PyBuffer_Release,
        PyObject_GetBuffer,
    )
    from turnwire.engine.support.signal import Signal

THREAD_BYTES = cython.sizeof(s.Thread)
MAX_DEPTH = s.MAX_DEPTH
MATE = s.MATE
WIN_SCALE = 170.0  # centipawns for each unit of log-odds in the network's training


def blank_memory(size: int) -> mmap.mmap:
    """Returns zeroed memory, which costs nothing until it is touched."""
    try:
        return mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except (OSError, OverflowError) as error:
        raise MemoryError from error


@cython.cfunc
def _address_of(memory: mmap.mmap) -> cython.p_void:
    view = cython.declare(Py_buffer)
    PyObject_GetBuffer(memory, cython.address(view), PyBUF_WRITABLE)
    address = view.buf
    PyBuffer_Release(cython.address(view))
    return address


def _search_line(thread: s.ThreadP) -> cython.void:
    """Searches an aspiration window around the last score, widening it until the score fits."""
    root = cython.address(thread.frames[s.LOOK_BACK])
    expected = thread.root_moves[thread.pv_index].score
    width: cython.int = thread.margins.aspiration + expected * expected // 16384
    if thread.depth < 4:
        width = 2 * s.INFINITE
    alpha: cython.int = max(-s.INFINITE, expected - width)
    beta: cython.int = min(s.INFINITE, expected + width)
    depth: cython.int = thread.depth
    while True:
        score = search(thread, root, alpha, beta, depth, False)
        if thread.stopped or alpha < score < beta:
            return
        if score <= alpha:
            beta = max((alpha + beta) // 2, alpha + 2)
            alpha, depth = max(-s.INFINITE, score - width), thread.depth
        else:
            beta = min(s.INFINITE, score + width)
            depth = max(1, thread.depth - 3, depth - (score < s.DECISIVE))
        width += max(1, width // 2)


def _search_lines(thread: s.ThreadP, lines: cython.int) -> cython.void:
    root_moves = thread.root_moves
    for line in range(lines):
        thread.pv_index = line
        _search_line(thread)
        if thread.stopped:
            return
        for place in range(line, 0, -1):
            if root_moves[place].score > root_moves[place - 1].score:
                lower = root_moves[place - 1]
                root_moves[place - 1] = root_moves[place]
                root_moves[place] = lower


def _time_factor(thread: s.ThreadP, stability: cython.int, fall: cython.int) -> cython.double:
    """Returns the share of the soft time limit after which no new iteration starts.

    It is smaller when one move takes all the effort and stays best, and larger if the score falls.
    """
    if thread.root_count == 1:
        return 0.0
    if thread.depth < 6:
        return 1.0
    effort: cython.double = thread.root_moves[0].nodes / (thread.nodes + 1.0)
    falling: cython.double = 1.0 + max(-15, min(50, fall)) / 100.0
    return (1.7 - 1.25 * effort) * (1.3 - 0.06 * min(8, stability)) * falling


def _mate_length(thread: s.ThreadP, finishing: cython.bint) -> cython.int:
    """Returns the length, in moves, of the mates to search for exhaustively.

    That is what costs little beside the work so far, or what a fixed depth promises to find.
    """
    affordable: cython.int = (
        3 if finishing or thread.nodes > 1_000_000 else 2 * (thread.nodes > 30_000)
    )
    return min(affordable, (thread.depth + 1) // 2)


@cython.final
@cython.cclass
class SearchWorker:
    thread: s.ThreadP
    owned: object
    """This keeps alive everything that `thread` points into."""
    evaluator: ChessEvaluator
    signal: Signal
    lines: cython.int
    depth: cython.int
    """The depth of the last finished iteration."""

    def __init__(
        self, table: mmap.mmap, evaluator: ChessEvaluator, margins: Mapping[str, int]
    ) -> None:
        memory = blank_memory(THREAD_BYTES)
        self.owned, self.evaluator = (memory, table), evaluator
        self.thread = cython.cast(s.ThreadP, _address_of(memory))
        self.thread.table.buckets = cython.cast(s.BucketP, _address_of(table))
        self.thread.table.size = len(table) // cython.sizeof(s.Bucket)
        self.thread.margins = {name.replace("-", "_"): value for name, value in margins.items()}
        for index in range(s.LOOK_BACK):
            self.thread.frames[index].value = s.NO_SCORE

    def prepare(self, board: Board, limit: Limit, signal: Signal, seed: int, age: int) -> None:
        """Sets up a search by the limit's `nodes`, `lines` and `only`. `age` dates its entries."""
        thread = self.thread
        root = cython.address(thread.frames[s.LOOK_BACK])
        root.pos = board.present()[0]
        self.evaluator.attach(cython.address(thread.nnue))
        root.since_null = min(s.PAST, board.length - 1)
        root.killer = (root + 1).cutoffs = 0
        for back in range(root.since_null + 1):
            thread.keys[s.PAST - back] = board.line[board.length - 1 - back].key
        self.signal, thread.signal = signal, cython.cast(cython.p_void, signal)
        thread.table.age = age % 32
        thread.nodes = thread.seldepth = thread.stopped = self.depth = 0
        thread.node_limit = limit.nodes or 1
        thread.next_poll = min(thread.node_limit, 512)
        thread.noise_key = seed * 0x9E3779B97F4A7C15 & 0xFFFFFFFFFFFFFFFF
        self._list_root_moves(board, frozenset(limit.only))
        self.lines = max(1, min(limit.lines, thread.root_count))

    @cython.cfunc
    def _list_root_moves(self, board: Board, only: frozenset[str]) -> cython.void:
        thread, pos = self.thread, board.present()
        moves = cython.declare(c.MoveList)
        count = 0 if board.in_setup else generate(pos, moves, c.NOISY | c.QUIET, c.EVERYWHERE)
        thread.root_count = 0
        for index in range(count):
            if not only or spell(moves[index]) in only:
                root_move = cython.address(thread.root_moves[thread.root_count])
                root_move.nodes, root_move.score = 0, s.NO_SCORE
                root_move.pv[0], root_move.pv_length = moves[index], 1
                thread.root_count += 1
        if not thread.root_count:
            raise TurnwireError(Code.GAME_OVER, "there is no legal move to search")
        thread.root_moves[0].score = evaluate(cython.address(thread.nnue), pos)

    def run(self, depth: int, endless: bool, report: Callable[[], None] | None = None) -> None:
        """Deepens until a limit is met, and calls `report` after each iteration."""
        last: cython.int = max(1, min(depth, MAX_DEPTH))
        flexible_time: cython.bint = self.signal.soft < self.signal.hard
        settles: cython.bint = not endless and depth >= MAX_DEPTH
        reports: cython.bint = report is not None
        thread, best = self.thread, cython.address(self.thread.root_moves[0])
        stability: cython.int = 0
        proved: cython.int = 0
        with cython.nogil:
            usual = best.score
            while self.depth < last:
                move = best.pv[0]
                thread.depth = self.depth + 1
                _search_lines(thread, self.lines)
                if thread.stopped:
                    break
                self.depth += 1
                reach = _mate_length(thread, self.depth == last) if self.lines == 1 else 0
                solved: cython.bint = reach > proved and prove_mate(thread, reach)
                proved = reach
                if reports:
                    with cython.gil:
                        cython.cast(object, report)()
                stability = stability + 1 if best.pv[0] == move else 0
                time_factor = _time_factor(thread, stability, usual - best.score)
                usual = (usual + best.score) // 2
                if flexible_time and self.signal.elapsed() >= self.signal.soft * time_factor:
                    break
                if solved or (settles and self.depth > 12 + 2 * (s.MATE - abs(best.score))):
                    break

    def search_nodes(self, nodes: cython.longlong) -> tuple[str, int]:
        """Returns the best move and its score, from the first iteration to end past `nodes`."""
        thread = self.thread
        with cython.nogil:
            while thread.nodes < nodes and self.depth < s.MAX_DEPTH and not thread.stopped:
                thread.depth = self.depth = self.depth + 1
                _search_lines(thread, 1)
        return spell(thread.root_moves[0].pv[0]), thread.root_moves[0].score

    @property
    def nodes(self) -> int:
        return self.thread.nodes

    def info(self) -> Info:
        lines = [
            self._line(index)
            for index in range(self.lines)
            if self.thread.root_moves[index].score != s.NO_SCORE and (self.depth or not index)
        ]
        depth = max(1, self.depth)
        seldepth = max(depth, self.thread.seldepth)
        return Info(self.thread.nodes, self.signal.elapsed(), depth, seldepth, tuple(lines))

    @cython.cfunc
    def _line(self, index: cython.int) -> Line:
        root_move = cython.address(self.thread.root_moves[index])
        moves = tuple([spell(root_move.pv[ply]) for ply in range(root_move.pv_length)])
        score = root_move.score
        if abs(score) < s.DECISIVE:
            win, draw, _ = win_draw_loss(score)
            return Line(moves, score, winrate=win + draw / 2, drawrate=draw)
        mate = (s.MATE - abs(score) + 1) // 2
        return Line(moves, None, mate if score > 0 else -mate, float(score > 0))
