"""The parts of training: self-play, batches, fitting and export."""

import numpy as np
import pytest

from tests.engine.search.network.untrained import (
    encoding_of,
    random_inputs,
    random_weights,
    untrained_file,
)
from turnwire.clients.training.network import model
from turnwire.clients.training.network.learner import Learner
from turnwire.clients.training.network.transfer import read_weights, transfer_weights
from turnwire.clients.training.selfplay import games
from turnwire.clients.training.selfplay.samples import BatchSampler, Samples
from turnwire.engine import new_game
from turnwire.engine.search.network.file import Network
from turnwire.engine.search.network.layout import LEAD

BELIFE = "belife size=5"
OURS, THEIRS, PLAYABLE = 1, 2, 13


@pytest.fixture(scope="module")
def layout():
    return encoding_of(new_game(BELIFE)).layout


def self_play(player):
    return games.play_self(games.GamesJob(BELIFE, None, 3, 100, 150, (player,)), 0)


def test_the_file_answers_as_the_learner_does(layout):
    cells = random_inputs(layout, 8)
    expected, answers = (
        np.array(model.forward(random_weights(layout), cells)),
        bytearray(32 * layout.slots),
    )
    owned = expected[:, layout.ownership : layout.moves]
    owned[:] = np.tanh(owned)
    Network(untrained_file(BELIFE), "").run(layout, 8, bytearray(cells.tobytes()), answers)
    found = np.frombuffer(answers, np.float32).reshape(8, -1)
    assert found[:, LEAD] == pytest.approx(expected[:, LEAD], abs=0.2)
    assert np.abs(np.delete(found - expected, LEAD, 1)).max() < 0.03 < expected[:, 4:].std()


@pytest.mark.parametrize("size", [(2, 8), (3, 8), (5, 16)])
def test_a_transferred_network_of_any_size_begins_by_answering_as_the_file_does(layout, size):
    fresh, cells = model.initial_weights(layout, model.NetworkSize(*size)), random_inputs(layout, 8)
    weights = transfer_weights(fresh, read_weights(untrained_file(BELIFE)))
    expected = np.array(model.forward(random_weights(layout), cells))
    assert np.array(model.forward(weights, cells)) == pytest.approx(expected, abs=0.05)
    assert all(weights[name][0].shape == matrix.shape for name, (matrix, _) in fresh.items())


def test_another_game_borrows_the_layers_that_fit(layout):
    go = encoding_of(new_game("go size=7")).layout
    weights = transfer_weights(
        model.initial_weights(go, model.NetworkSize(2, 8)), read_weights(untrained_file(BELIFE))
    )
    assert weights["1a"][0] == pytest.approx(random_weights(layout)["1a"][0], abs=0.01)
    assert model.forward(weights, random_inputs(go, 2)).shape == (2, go.slots)


@pytest.mark.parametrize("with_network", [False, True])
def test_self_play_gives_legal_games_and_sound_samples(layout, with_network):
    played = self_play(untrained_file(BELIFE) if with_network else 40)
    for summary in played.games:
        game = new_game(summary.ruleset)
        for move in summary.moves:
            game.play(move)
        assert game.outcome().winner == ("black" if summary.won else "white")
        assert (summary.margin > game.komi) == summary.won
    batch = BatchSampler(Samples.unpack(played.samples), layout, 0).draw(300)
    assert batch.policy.sum(1) == pytest.approx(1, abs=0.01)
    cells = batch.cells.reshape(300, layout.area, -1)
    rows, moves = np.nonzero(batch.is_move & (batch.slots[..., 0] >= layout.moves))
    plane, cell = np.divmod(batch.slots[rows, moves, 0] - layout.moves, layout.area)
    assert cells[rows, cell, PLAYABLE][plane < 5].all(), "placements are turned with the board"
    ours, tweightss = (batch.ownership[cells[..., side] > 0].mean() for side in (OURS, THEIRS))
    assert ours > 0 > tweightss
    assert np.corrcoef(batch.won, batch.lead)[0, 1] > 0.5


def test_fitting_lowers_each_loss_and_goes_on_after_a_restore(layout):
    sampler = BatchSampler(Samples.unpack(self_play(40).samples), layout, 0)
    learner = Learner(layout, model.NetworkSize(1, 16), scored=True)
    first = learner.fit(sampler, lambda: learner.steps < 3)
    learner.fit(sampler, lambda: learner.steps < 150)
    packed = learner.checkpoint()
    learner.fit(sampler, lambda: False)
    learner.restore(packed)
    assert learner.steps == 150 and learner.checkpoint() == packed
    last = learner.fit(sampler, lambda: learner.steps < 155)
    assert last.keys() == {"policy", "value", "lead", "ownership"}
    assert all(last[name] < 0.9 * first[name] for name in first)
