"""A ruleset from outside is not trusted to be quick, and keeps the names that it has chosen."""

import pytest

from tests.released.surface import RULESETS
from turnwire.engine import new_game
from turnwire.engine.games.go.game import Go


@pytest.mark.parametrize("name", RULESETS)
def test_our_games_are_quick_but_a_subclass_is_not(name):
    game = new_game(name)

    class Variant(type(game)):
        pass

    assert game.quick is True
    assert Variant().quick is False


def test_a_plug_in_keeps_its_own_meaning_of_quick():
    class Openings:
        def quick(self):
            return "tengen"

    class Variant(Openings, Go):
        pass

    assert Variant().quick() == "tengen"
