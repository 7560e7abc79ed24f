"""The armies' network, as the search runs it."""

from random import Random

import numpy as np
import pytest

from tests.engine.games.chess.helpers import PAIRINGS, game_of, scattered
from turnwire.engine.games.chess.evaluation.evaluator import HEADER, SIMD_PATHS, ChessEvaluator
from turnwire.engine.games.chess.evaluation.gradient import HEADS, WIDTH
from turnwire.engine.games.chess.fen import write_fen
from turnwire.engine.games.chess.search.searcher import SHIPPED
from turnwire.protocol.errors import TurnwireError

DATA = SHIPPED.read_bytes()
NETWORK = ChessEvaluator(DATA)
HEAD = slice(-HEADS * (2 * WIDTH + 1), -HEADS)


def value(pairing, fen):
    return NETWORK.values([game_of(pairing, fen).board])[0]


def wandering(pairing):
    """Returns the positions of a random game, with jumps to unrelated ones."""
    random, game, boards = Random(pairing), game_of(pairing), []
    while not game.over and len(boards) < 200:
        game.play(random.choice(game.legal()))
        boards += [game.board.copy(), *[scattered(random, pairing).board] * (random.random() < 0.2)]
    return boards


def wild_network():
    shorts = np.random.default_rng(0).integers(-(2**15), 2**15, (len(DATA) - len(HEADER)) // 2)
    shorts[HEAD] = 127
    return HEADER + shorts.astype("<i2").tobytes()


@pytest.mark.parametrize("pairing", PAIRINGS)
def test_updating_gives_what_starting_afresh_does_on_every_path(pairing):
    boards = wandering(pairing)
    afresh = [NETWORK.values([board])[0] for board in boards]
    assert len(set(afresh)) > len(boards) / 3
    for simd in SIMD_PATHS:
        assert ChessEvaluator(DATA, simd).values(boards) == afresh


def test_the_paths_agree_even_where_sums_overflow():
    boards, data = wandering("elf-orc"), wild_network()
    assert len({tuple(ChessEvaluator(data, simd).values(boards)) for simd in SIMD_PATHS}) == 1


@pytest.mark.parametrize("pairing", PAIRINGS)
def test_colours_are_alike(pairing):
    random, exchanged = Random(pairing), "-".join(pairing.split("-")[::-1])
    for _ in range(100):
        fields = scattered(random, pairing).board.fields()
        squares = "".join(fields.squares[at ^ 56] for at in range(64)).swapcase()
        turned = fields._replace(squares=squares, turn=1 - fields.turn, castling="KQkq")
        assert value(exchanged, write_fen(turned)) == value(pairing, write_fen(fields))


@pytest.mark.parametrize("pairing", PAIRINGS)
def test_the_start_is_about_level_and_a_queen_is_missed(pairing):
    fen = game_of(pairing).position()
    assert abs(value(pairing, fen)) < 150
    assert value(pairing, fen.replace("Q", "1", 1)) < -400
    assert value(pairing, fen.replace("q", "1", 1)) > 400


@pytest.mark.parametrize(
    "fen",
    ["7k/8/8/8/8/8/8/KNN5 w - -", "7k/8/8/8/8/8/7P/KB6 w - -", "7k/8/8/8/8/8/P1B5/KB6 b - -"],
)
def test_it_knows_what_cannot_mate(fen):
    assert (value("human-human", fen) == 0) == ("P1B" not in fen)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (DATA[:-2], "not version 1"),
        (DATA.replace(b"network 1", b"network 2", 1), "not version 1"),
        (DATA[: -2 * HEADS - 2] + b"\x00\x80" + DATA[-2 * HEADS :], "out of range"),
    ],
    ids=["short", "later", "wild"],
)
def test_a_bad_file_is_refused(data, cause):
    with pytest.raises(TurnwireError, match=cause):
        ChessEvaluator(data)


def test_the_file_is_small():
    assert len(DATA) < 2 * 2**20
