"""No accepted position may crash or hang a kernel. `.ci/sanitize` runs this with sanitizers on.

TURNWIRE_FUZZ_SEEDS=N tries N positions of each game.
"""

import os
from random import Random

import pytest

from tests.fuzz import positions
from tests.fuzz.exercise import exercise

SEEDS = int(os.environ.get("TURNWIRE_FUZZ_SEEDS", 25))
GAMES = [positions.go, positions.belife, positions.chess, positions.five_elements]


@pytest.mark.parametrize("draw", GAMES)
@pytest.mark.parametrize("seed", range(SEEDS))
def test_any_accepted_position(draw, seed):
    rng = Random(seed)
    exercise(positions.accepted(draw, rng), rng)
