"""Real networks of any ruleset, with weights drawn at random."""

from functools import cache

import numpy as np

from turnwire.clients.training.network import model
from turnwire.clients.training.network.export import export
from turnwire.engine import new_game
from turnwire.engine.search.network.file import Network
from turnwire.engine.support.signal import Signal


def encoding_of(game, vocabulary=None):
    return game.searcher()(1).encoding(game, 0, Signal(), vocabulary)


def random_weights(layout):
    rng = np.random.default_rng(1)
    return {
        name: tuple((array + rng.normal(0, 0.03, array.shape)).astype(np.float32) for array in pair)
        for name, pair in model.initial_weights(layout, model.NetworkSize(2, 8)).items()
    }


def random_inputs(layout, count):
    shape = count, layout.rows, layout.columns, layout.planes
    return (np.random.default_rng(2).random(shape) < 0.25).astype(np.uint8) * 255


@cache
def untrained_file(ruleset):
    game = new_game(ruleset)
    vocabulary = game.searcher().vocabulary(game)
    layout = encoding_of(game, vocabulary).layout
    return export(
        random_weights(layout), layout, game.ruleset, vocabulary, random_inputs(layout, 32)
    )


class Counted(Network):
    evaluations = 0

    def run(self, layout, count, inputs, answers):
        self.evaluations += count
        super().run(layout, count, inputs, answers)


def untrained(ruleset):
    return Counted(untrained_file(ruleset), "untrained")
