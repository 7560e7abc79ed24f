"""A packed game has the rules' own view of every position."""

import json
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.clients.replays.unpacking import changed, positions_of, unpack
from turnwire.clients.replays.packing import pack, with_views
from turnwire.engine.games.chess.game import Chess
from turnwire.engine.records.record import Record, RecordedPly
from turnwire.engine.rules.registry import new_game
from turnwire.engine.support.differences import difference

VALUES = st.recursive(
    st.none() | st.integers(0, 3) | st.sampled_from("ab"),
    lambda inner: st.lists(inner, max_size=9) | st.dictionaries(st.sampled_from("xy"), inner),
    max_leaves=20,
)


def as_sent(value):
    return json.loads(json.dumps(value))


def replayed(record, **how):
    return positions_of(unpack(pack(with_views(record, "", **how))))


def drawn(view):
    """Returns a view without the parts that describe the legal moves."""
    return as_sent({**view, "gestures": [], "extra": {**view.get("extra", {}), "san": {}}})


@given(VALUES, VALUES)
def test_a_difference_leads_from_one_value_to_the_other(old, new):
    assert changed(old, as_sent(difference(old, new))) == new


@pytest.mark.parametrize(
    "ruleset",
    [
        *("chess", "chess960", "asymmetric-chess white=elf black=orc setup=free"),
        *("go size=7", "belife size=6", "five-elements level=30"),
    ],
)
def test_every_position_is_the_games_own(ruleset):
    game, dice = new_game(ruleset), random.Random(1)
    views = [drawn(game.view())]
    while len(views) < 70 and not game.over:
        game.play(dice.choice(game.legal()))
        views.append(drawn(game.view()))
    assert [drawn(position["view"]) for position in replayed(Record.of(game))] == views


def test_a_game_of_go_is_counted_only_on_request():
    game = new_game("go size=5")
    for move in ("C3", "pass", "pass"):
        game.play(move)
    for counted in (True, False):
        notes = replayed(Record.of(game), counted=counted)[-1]["view"]["notes"]
        assert ("Black's score" in notes) == counted


def test_a_subclass_may_change_its_view_and_the_change_shows_in_its_replays_alone():
    class Labelled(Chess):
        def view(self):
            view = super().view()
            view["pieces"][0]["label"] = "!"
            return view

    assert Labelled().replay_view(["e2e4"])["pieces"][0]["label"] == "!"
    assert "label" not in Chess().replay_view(["e2e4"])["pieces"][0]


def test_a_move_that_the_rules_refuse_costs_only_the_positions_after_it():
    plies = RecordedPly("white", "e2e4"), RecordedPly("black", "e7e4"), RecordedPly("white", "d2d4")
    record = Record("chess", plies=plies)
    assert with_views(record, "")["broken"]
    assert ["diagram" in each["view"] for each in replayed(record)] == [False, False, True, True]
    assert with_views(replace(record, start="nonsense"), "")["broken"]
