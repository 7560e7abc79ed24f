"""A ruleset from outside is not trusted to be quick."""

import pytest

from tests.released.surface import RULESETS
from turnwire.engine import new_game


@pytest.mark.parametrize("name", RULESETS)
def test_our_games_are_quick_but_a_subclass_is_not(name):
    game = new_game(name)

    class Variant(type(game)):
        pass

    assert game.quick is True
    assert Variant().quick is False
