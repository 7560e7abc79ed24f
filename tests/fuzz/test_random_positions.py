"""No accepted position may crash or hang a kernel. `.ci/sanitize` runs this with sanitizers on.

TURNWIRE_FUZZ_SEEDS=N tries N positions of each game.
"""

import os
from random import Random

import pytest

from bench.plain_uct import UniformSearcher
from tests.fuzz import positions
from tests.fuzz.exercise import exercise
from turnwire.engine.games.five_elements.rules.board import LevelBoard
from turnwire.engine.games.five_elements.rules.playout import lucky_tries
from turnwire.engine.games.five_elements.rules.position import read_position
from turnwire.engine.rules.registry import new_game
from turnwire.engine.search.plain import PlainSearcher

SEEDS = int(os.environ.get("TURNWIRE_FUZZ_SEEDS", 25))
GAMES = [
    positions.go,
    positions.belife,
    positions.chess,
    positions.chess960,
    positions.five_elements,
]


@pytest.mark.parametrize("draw", GAMES)
@pytest.mark.parametrize("seed", range(SEEDS))
def test_any_accepted_position(draw, seed):
    rng = Random(seed)
    exercise(positions.accepted(draw, rng), rng)


@pytest.mark.parametrize("seed", range(SEEDS // 4))
def test_uniform_playouts(seed):
    rng = Random(seed)
    exercise(positions.accepted(positions.belife, rng), rng, UniformSearcher)
    puzzle = positions.accepted(positions.five_elements, rng)
    assert 0 <= lucky_tries(LevelBoard(read_position(puzzle.position())), 20, 300) <= 20


def test_the_search_for_rulesets_in_plain_python():
    exercise(new_game("go size=3 rules=tromp-taylor"), Random(1), PlainSearcher)
