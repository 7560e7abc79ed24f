"""The kernels agree with the plain models along random games, with undo."""

import random

import pytest

from tests.engine.games.models import BelifeModel, GoModel
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import TurnwireError


def walk(game, model, rng, steps, pick):
    """Yields each position of a random game that now and then steps back."""
    for _ in range(steps):
        options = model.options()
        assert sorted(game.legal()) == sorted(options), game.moves
        assert (game.turn, game.over) == (model.turn, model.over)
        assert game.captures() == {"black": model.lost["white"], "white": model.lost["black"]}
        yield model
        if model.past and (not options or rng.random() < 0.1):
            game.undo()
            model = model.past[-1]
        else:
            move = pick(sorted(options))
            game.play(move.swapcase())
            model = options[move]


@pytest.mark.parametrize("rules", ["chinese", "japanese", "tromp-taylor", "aga", "new-zealand"])
@pytest.mark.parametrize(("size", "steps"), [(2, 300), (3, 600), (4, 400), (7, 110)])
def test_go(rules, size, steps):
    rng = random.Random(size)
    game = new_game(f"go size={size} rules={rules} komi=0")
    for model in walk(game, GoModel(size, rules), rng, steps, rng.choice):
        stones = {
            (p, vertex.lower()) for p, vertices in game.stones().items() for vertex in vertices
        }
        assert stones == {(colour, model.name(cell)) for cell, colour in model.colours.items()}
        if rules == "tromp-taylor":
            assert game.score() == {colour: model.area(colour) for colour in game.players}


@pytest.mark.parametrize(
    ("size", "max_plies", "seed"), [(5, 0, 1), (5, 0, 2), (5, 70, 3), (6, 0, 4)]
)
def test_belife(size, max_plies, seed):
    rng = random.Random(seed)

    def pick(moves):
        rare = [move for move in moves if move[0] == "H" or ("@" not in move and move != "pass")]
        return rng.choice(rare if rare and rng.random() < 0.4 else moves)

    class Forming(BelifeModel):
        def options(self):
            return BelifeModel.options(self.formed())

    game = new_game(f"belife size={size} max-plies={max_plies}")
    for model in walk(game, Forming(size, max_plies), rng, 140, pick):
        enterprises = [[model.name(cell) for cell in sorted(e)] for e in model.enterprises]
        assert sorted(game.enterprises()) == sorted(enterprises)
        assert game.score() == {colour: model.score(colour) for colour in game.players}
        names = [model.name(cell) for cell in model.cells]
        legal = set(game.legal())
        for origin in rng.sample(names, 3):
            for move in [f"H@{origin}", *(origin + target for target in names)]:
                assert accepts(game, move) == (move in legal), move


def accepts(game, move):
    try:
        game.check(move)
    except TurnwireError:
        return False
    return True
