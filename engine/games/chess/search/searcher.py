"""The chess engine's `Searcher`. Helper threads contribute only through the shared table."""

import math
import mmap
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random
from threading import Thread
from typing import ClassVar

from turnwire.engine.games.chess import evaluation
from turnwire.engine.games.chess.evaluation.evaluator import ChessEvaluator
from turnwire.engine.games.chess.game import AsymmetricChess
from turnwire.engine.games.chess.search import skill
from turnwire.engine.games.chess.search.back_rank import arrange
from turnwire.engine.games.chess.search.margins import MARGINS
from turnwire.engine.games.chess.search.worker import (
    MAX_DEPTH,
    THREAD_BYTES,
    SearchWorker,
    blank_memory,
)
from turnwire.engine.rules.game import Game
from turnwire.engine.search.searcher import FULL_SKILL, Job, Searcher
from turnwire.engine.support.signal import Signal
from turnwire.engine.support.text import read_bytes
from turnwire.protocol.values import Decision, Info

SHIPPED = Path(evaluation.__file__).with_name("network.bin")
_MAX_NODES = 2**62
_UNBOUNDED_NODES = 2_000_000
"""The node limit of a search that is given no limit at all."""


@cache
def _evaluator(path: Path) -> ChessEvaluator:
    return ChessEvaluator(read_bytes(path))


class ChessSearcher(Searcher):
    megabytes = 32
    margins: ClassVar[Mapping[str, int]] = MARGINS
    weights_file: ClassVar[Path] = SHIPPED

    def __init__(self, megabytes: int) -> None:
        self._table_bytes = max(2**18, megabytes * 2**20 - THREAD_BYTES)
        self._evaluator = _evaluator(self.weights_file)
        self.clear()

    def clear(self) -> None:
        self._table = blank_memory(self._table_bytes)
        self._workers: list[SearchWorker] = []
        self._searches = 0

    @classmethod
    def moves_left(cls, game: Game) -> float:
        return 20.0

    def search(self, job: Job) -> Decision:
        game = job.game
        assert isinstance(game, AsymmetricChess)
        if game.board.in_setup:
            return arrange(game, job, self.search)
        if job.skill >= FULL_SKILL or job.limit.endless:
            info = self._think(game, job)
            return Decision(info.lines[0].moves[0], info)
        limit = skill.handicapped(job.limit, job.skill)
        info = self._think(game, job._replace(limit=limit, report=None, threads=1))
        chosen = skill.choose(info.lines, job.skill, Random(f"{job.seed} {game.position()}"))
        others = [line for line in info.lines if line is not chosen]
        info = info._replace(lines=(chosen, *others)[: job.limit.lines])
        if job.report:
            job.report(info)
        return Decision(chosen.moves[0], info)

    def _think(self, game: AsymmetricChess, job: Job) -> Info:
        main, *helpers = workers = self._workers_for(job)
        limit, listener = job.limit._replace(nodes=_node_limit(job) // len(workers)), job.report
        depth = MAX_DEPTH if limit.depth is None else limit.depth
        main.prepare(game.board, limit, job.signal, job.seed, self._searches)
        stop_helpers = Signal()
        threads = []

        def progress() -> Info:
            return main.info()._replace(nodes=sum(worker.nodes for worker in workers))

        try:
            for helper in helpers:
                helper.prepare(game.board, limit, stop_helpers, job.seed, self._searches)
                thread = Thread(target=helper.run, args=(MAX_DEPTH, True), daemon=True)
                thread.start()
                threads.append(thread)
            main.run(depth, limit.endless, (lambda: listener(progress())) if listener else None)
        finally:
            stop_helpers.stop()
            for thread in threads:
                thread.join()
        return progress()

    def _workers_for(self, job: Job) -> list[SearchWorker]:
        if not self._searches and job.signal.soft > 0.03 and _node_limit(job) > 100_000:
            # Huge pages are faster to search but slower to touch, so short searches avoid them.
            with suppress(AttributeError, OSError):
                self._table.madvise(mmap.MADV_HUGEPAGE)
        self._searches += 1
        while len(self._workers) < job.threads:
            self._workers.append(SearchWorker(self._table, self._evaluator, self.margins))
        return self._workers[: job.threads]


def _node_limit(job: Job) -> int:
    limit = job.limit
    if limit.nodes is not None:
        return min(limit.nodes, _MAX_NODES)
    bounded = limit.endless or limit.depth is not None or math.isfinite(job.signal.hard)
    return _MAX_NODES if bounded else _UNBOUNDED_NODES
