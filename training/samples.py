"""Turns self-play games into batches: the terms of each quiet position, and what it led to."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from training.prior import prior
from training.selfplay import FORMAT, Played
from training.weights import SIZE, Floats
from turnwire.engine.games.chess.armies import ARMIES, SQUARES
from turnwire.engine.games.chess.evaluation.evaluator import Evaluator
from turnwire.engine.games.chess.game import AsymmetricChess

WIN_SCALE = 170.0
"""Hundredths of a pawn for each unit of log-odds."""
_BATCH = 8192
_RACES = list(ARMIES)


class Sample(NamedTuple):
    places: bytes
    counts: bytes
    races: tuple[int, int]
    target: float


class Terms(NamedTuple):
    """A sparse matrix of counts. Row 2n is White's in position n, and the next is Black's."""

    rows: NDArray[np.int16]
    columns: NDArray[np.int16]
    counts: NDArray[np.int8]


class Batch(NamedTuple):
    terms: Terms
    phase: Floats
    scale: Floats
    mating: Floats
    target: Floats
    """White's expected result."""


def expected(scores: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-scores.clip(-3000, 3000) / WIN_SCALE)), np.float32)


def read_games(paths: Iterable[Path]) -> list[Played]:
    games = [Played(**json.loads(line)) for path in paths for line in path.read_text().splitlines()]
    if any(game.version != FORMAT for game in games):
        raise ValueError(f"the games are not all of version {FORMAT}")
    return games


def _targets(played: Played, horizon: float) -> list[float]:
    """Later searches' opinions, fading over `horizon` plies, and last of all the result.

    That is far less noisy than the result alone, which matters when games are few.
    """
    targets = [played.result]
    for opinion in expected(np.array(played.scores, np.float32)).tolist()[::-1]:
        targets.append(targets[-1] + (opinion - targets[-1]) / horizon)
    return targets[:0:-1]


def _samples(played: Played, horizon: float, tracer: Evaluator) -> Iterator[Sample]:
    board = AsymmetricChess({"white": played.white, "black": played.black}, played.start).board
    races = _RACES.index(played.white), _RACES.index(played.black)
    targets = _targets(played, horizon)
    for move, score, target in zip(played.moves, played.scores, targets, strict=True):
        tactical = move[4:] or board.piece_at(SQUARES.index(move[2:4])) != "." or board.checks
        if not tactical and abs(score) < 1200:
            _, places, counts = tracer.trace(board)
            yield Sample(places, counts, races, target)
        board.push(move)


def batch_of(samples: Sequence[Sample]) -> Batch:
    places = np.frombuffer(b"".join(sample.places for sample in samples), np.int16)
    counts = np.frombuffer(b"".join(sample.counts for sample in samples), np.int16)
    lengths = [len(sample.places) // 2 for sample in samples]
    position = np.repeat(np.arange(len(samples), dtype=np.int16), lengths)
    is_term = places < 2 * SIZE
    facts = np.zeros((3, len(samples)), np.float32)
    facts[places[~is_term] - 2 * SIZE, position[~is_term]] = counts[~is_term]
    places, position = places[is_term], position[is_term]
    black = places >= SIZE
    rows = (2 * position + black).astype(np.int16)
    races = np.array([sample.races for sample in samples], np.int16).ravel()
    columns = (places + (races[rows] - black) * SIZE).astype(np.int16)
    targets = np.array([sample.target for sample in samples], np.float32)
    terms = Terms(rows, columns, counts[is_term].astype(np.int8))
    return Batch(terms, facts[0] / 24, facts[1] / 64, facts[2], targets)


def batches(games: Sequence[Played], horizon: float) -> list[Batch]:
    tracer = Evaluator(prior())
    samples = [sample for played in games for sample in _samples(played, horizon, tracer)]
    Random(0).shuffle(samples)
    count = -(-len(samples) // _BATCH)
    return [batch_of(samples[start::count]) for start in range(count)]
