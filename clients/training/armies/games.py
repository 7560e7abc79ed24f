"""Quick games of self-play, in every pairing of armies and in Chess960."""

from collections.abc import Sequence
from itertools import count, product
from random import Random
from time import monotonic
from typing import NamedTuple

import numpy as np

from turnwire.clients.training.armies.archive import SAMPLE, GameArchive
from turnwire.engine.games.chess.armies import ARMIES
from turnwire.engine.games.chess.board import Board
from turnwire.engine.games.chess.chess960 import back_rank
from turnwire.engine.games.chess.evaluation.evaluator import ChessEvaluator
from turnwire.engine.games.chess.evaluation.samples import pack
from turnwire.engine.games.chess.fen import array, read_fen, write_fen
from turnwire.engine.games.chess.search.margins import MARGINS
from turnwire.engine.games.chess.search.worker import SearchWorker, blank_memory
from turnwire.engine.support.signal import Signal
from turnwire.protocol.values import Limit

_PAIRINGS = [*product(ARMIES.values(), repeat=2), *[(ARMIES["human"],) * 2] * 2]
"""Orthodox chess has the strongest rivals, so it gets more of the games."""
_SHUFFLED_SHARE = 0.15
_REMOVED = (0, 0, 0, 0, 0, 1, 2, 3, 5, 8)
"""Each side starts with one of these numbers of squares cleared, to unbalance the material."""
_RANDOM_PLIES = 4, 10
_FAIR, _WON, _LEVEL = 450, 700, 12
"""An opening needs a score within `_FAIR`. A game is won above `_WON`, or drawn within `_LEVEL`."""
_PLAYED_OUT_SHARE = 0.15
"""This share of the games goes on when it is won, so that the network learns how to finish."""
_LONGEST_GAME = 300
_TABLE_BYTES = 2**18


class ArmiesJob(NamedTuple):
    """The games that one worker is to play."""

    network: bytes
    nodes: int
    """The nodes that each search takes at least."""
    seconds: float


class _Player:
    def __init__(self, job: ArmiesJob) -> None:
        evaluator = ChessEvaluator(job.network)
        self._worker = SearchWorker(blank_memory(_TABLE_BYTES), evaluator, MARGINS)
        self._nodes, self._limit = job.nodes, Limit(nodes=20 * job.nodes)
        self._signal, self._searches = Signal(), count()

    def choose(self, board: Board) -> tuple[str, int]:
        self._worker.prepare(board, self._limit, self._signal, 0, next(self._searches))
        return self._worker.search_nodes(self._nodes)


def play(job: ArmiesJob, seed: int) -> bytes:
    """Plays games for the job's time, and returns them as a packed `GameArchive`."""
    rng, player, until = Random(seed), _Player(job), monotonic() + job.seconds
    games: list[tuple[list[bytes], float]] = []
    while not games or monotonic() < until:
        board = _opening(rng)
        if not board.ending() and abs(player.choose(board)[1]) <= _FAIR:
            games.append(_play_out(board, player, rng.random() < _PLAYED_OUT_SHARE))
    samples = np.frombuffer(b"".join(b"".join(plies) for plies, _ in games), SAMPLE)
    lengths = np.array([len(plies) for plies, _ in games], np.int16)
    results = np.array([result for _, result in games], np.float16)
    return GameArchive(samples, lengths, results).pack()


def _opening(rng: Random) -> Board:
    white, black = armies = rng.choice(_PAIRINGS)
    ranks = [white.back_rank, black.back_rank]
    if shuffled := rng.random() < _SHUFFLED_SHARE:
        ranks = [back_rank(rng.randrange(960)) for _ in armies]
    fields = array(*ranks)
    squares = list(fields.squares)
    for _ in range(rng.choice(_REMOVED)):
        for home in (range(16), range(48, 64)):
            squares[rng.choice([at for at in home if squares[at] not in "Kk"])] = "."
    fen = write_fen(fields._replace(squares="".join(squares), castling="KQkq"))
    board = Board(white.name, black.name, False, False, shuffled)
    board.load(read_fen(fen, armies, False, shuffled))
    if board.king_is_capturable:
        return _opening(rng)
    for _ in range(rng.randint(*_RANDOM_PLIES)):
        if not board.ending():
            board.push(rng.choice(board.legal()))
    return board


def _play_out(board: Board, player: _Player, to_the_end: bool) -> tuple[list[bytes], float]:
    """Plays the game, and returns its packed positions and White's result."""
    plies: list[bytes] = []
    scores: list[int] = []
    while not (ending := board.ending()):
        move, score = player.choose(board)
        plies.append(pack(board, move, score))
        scores.append(-score if board.turn else score)
        if (result := _adjudicate(scores, to_the_end)) is not None:
            return plies, result
        board.push(move)
    return plies, board.turn if ending == "checkmate" else 0.5


def _adjudicate(scores: Sequence[int], to_the_end: bool) -> float | None:
    """Returns White's result if the scores, which are from White's side, have decided the game."""
    if abs(scores[-1]) > _WON and not to_the_end:
        if min(scores[-4:]) > _WON or max(scores[-4:]) < -_WON:
            return float(scores[-1] > 0)
    elif abs(scores[-1]) <= _LEVEL and len(scores) >= 50 and max(map(abs, scores[-10:])) <= _LEVEL:
        return 0.5
    return 0.5 if len(scores) >= _LONGEST_GAME else None
