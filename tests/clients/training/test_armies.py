"""The trainer of the armies' network, and the engine that tries its results."""

import subprocess
import sys
from random import Random

import numpy as np
import pytest

from tests.engine.games.chess.helpers import PAIRINGS, game_of, scattered
from tests.support import SAMPLES
from turnwire.clients.training.armies import games
from turnwire.clients.training.armies.archive import SAMPLE, GameArchive
from turnwire.clients.training.armies.candidate import Candidate
from turnwire.clients.training.armies.learner import ArmiesLearner
from turnwire.engine.games.chess.evaluation.evaluator import ChessEvaluator
from turnwire.engine.games.chess.evaluation.samples import pack
from turnwire.engine.games.chess.search.margins import MARGINS
from turnwire.engine.games.chess.search.searcher import SHIPPED
from turnwire.engine.games.chess.search.worker import WIN_SCALE
from turnwire.engine.players.builtin import BuiltinEngine
from turnwire.engine.search.control import Control
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.values import Limit

VERSION_1 = SAMPLES / "armies/games-1.npz"


def run(*words):
    command = [sys.executable, "-m", "turnwire.clients.training.armies", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture(scope="module")
def fitted():
    samples = GameArchive.unpack(VERSION_1.read_bytes()).training_samples(4)
    learner = ArmiesLearner(60)
    return learner, list(learner.fit(samples))


def test_fitting_lowers_the_error(fitted):
    _, errors = fitted
    assert len(errors) == 60 and errors[-1] < errors[0] / 2


def test_fitting_goes_on_from_a_network():
    samples, shipped = (
        GameArchive.unpack(VERSION_1.read_bytes()).training_samples(4),
        SHIPPED.read_bytes(),
    )
    learner = ArmiesLearner(20, start=shipped)
    assert learner.export() == shipped
    errors = list(learner.fit(samples))
    assert errors[-1] < errors[0]
    with pytest.raises(TurnwireError, match="not version 1 of the armies' network"):
        ArmiesLearner(20, start=shipped[:-2])


@pytest.mark.parametrize("pairing", PAIRINGS)
def test_the_engine_answers_as_the_trainer_does(fitted, pairing):
    learner, random = fitted[0], Random(pairing)
    boards = [scattered(random, pairing).board for _ in range(100)]
    boards = [b for b in boards if all(set(b.fields().squares) & set(s) for s in ("NBP", "nbp"))]
    values = np.array(ChessEvaluator(learner.export()).values(boards))
    samples = np.frombuffer(b"".join(pack(board, "a1a1", 0) for board in boards), SAMPLE).copy()
    for_white = values * [1 - 2 * board.turn for board in boards]
    samples["target"] = 1 / (1 + np.exp(-for_white / WIN_SCALE))
    assert learner.error(samples) < 0.001 < samples["target"].var() / 10


def test_any_bytes_are_safe_to_learn_from(fitted):
    noise = np.random.default_rng(0).bytes(SAMPLE.itemsize * 5000)
    samples = np.frombuffer(noise, SAMPLE).copy()
    samples["target"] = 0.5
    assert 0 < fitted[0].error(samples) <= 0.25


def test_a_target_moves_from_the_score_to_the_result():
    played = GameArchive.unpack(games.play(games.ArmiesJob(SHIPPED.read_bytes(), 100, 0), 1))
    own = played.training_samples(1)
    assert own["target"] == pytest.approx(1 / (1 + np.exp(-own["score"] / WIN_SCALE)), abs=1e-5)
    assert played.training_samples(1e9)["target"] == pytest.approx(
        float(played.results[0]), abs=1e-4
    )


async def search(engine, **options):
    for name, value in options.items():
        await engine.configure(name, value)
    info = (await engine.think(game_of("elf-orc"), Limit(depth=11), Control())).info
    await engine.close()
    return info.nodes


async def test_a_network_can_be_made_again_and_tried(tmp_path, two_cores):
    network = tmp_path / "new.bin"
    assert "positions" in run("play", tmp_path, "--minutes", 0.01, "--nodes", 50).stdout
    assert "held out" in run("fit", tmp_path, "--out", network).stdout
    assert await search(Candidate(), **{"weights-file": str(network)}) != await search(Candidate())
    (tmp_path / "0.npz").write_bytes(VERSION_1.read_bytes()[:999])
    assert "0.npz: it is damaged" in run("fit", tmp_path, "--out", network).stderr


async def test_each_margin_governs_the_search():
    usual = await search(BuiltinEngine())
    assert await search(Candidate()) == usual
    for name, value in MARGINS.items():
        counts = [await search(Candidate(), **{name: each}) for each in (1, 2 * value)]
        assert counts != [usual, usual], name
