import json
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

from tests.chess_games.helpers import PAIRINGS, game_of, scattered
from training import fit, selfplay
from training.samples import Sample, batch_of
from training.weights import to_array
from turnwire.engine.games.chess.armies import ARMIES
from turnwire.engine.games.chess.evaluation.evaluator import Evaluator, read_weights
from turnwire.engine.games.chess.fen import write_fen
from turnwire.engine.games.chess.search.searcher import WEIGHTS
from turnwire.protocol.errors import TurnwireError

TABLE = read_weights(WEIGHTS)


@pytest.mark.parametrize("pairing", PAIRINGS)
def test_the_trainer_models_the_engine_and_colours_are_alike(pairing):
    random, evaluator, armies = Random(pairing), Evaluator(TABLE), pairing.split("-")
    races = tuple(list(ARMIES).index(army) for army in armies)
    values, samples = [], []
    for _ in range(100):
        board = scattered(random, pairing).board
        value, places, counts = evaluator.trace(board)
        values.append(-value if board.turn else value)
        samples.append(Sample(places, counts, races, 0.5))
        fields = board.fields()
        squares = "".join(fields.squares[at ^ 56] for at in range(64)).swapcase()
        turned = fields._replace(squares=squares, turn=1 - fields.turn, castling="KQkq")
        assert evaluator.trace(game_of("-".join(armies[::-1]), write_fen(turned)).board)[0] == value
    errors = np.abs(fit.Model(to_array(TABLE), batch_of(samples)).scores - values)
    assert errors.max() < 3


def test_weights_can_be_made_again(tmp_path):
    games, weights = str(tmp_path / "games.jsonl"), tmp_path / "weights.json"

    def run(command, *words):
        return CliRunner().invoke(command.main, words, catch_exceptions=False).output

    run(selfplay, "--games", "6", "--nodes", "200", "--out", games)
    assert "held-out error" in run(fit, games, "--steps", "5", "--out", str(weights))
    assert read_weights(weights) != TABLE
    assert "in 4 games" in run(
        selfplay, "--games", "4", "--nodes", "200", "--against", str(weights)
    )


def test_weights_of_another_version_are_refused(tmp_path):
    (tmp_path / "weights.json").write_text(json.dumps({"version": 2, "armies": TABLE}))
    with pytest.raises(TurnwireError, match="not version 1"):
        read_weights(tmp_path / "weights.json")
