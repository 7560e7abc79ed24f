import subprocess
from itertools import count
from random import Random

import pyspiel
import pytest

from tests.engine.games.searching import search
from tests.support import TURNWIRE
from turnwire.clients.check.rules import random_play
from turnwire.clients.check.views import view_faults
from turnwire.engine.games.spiel import library
from turnwire.engine.games.spiel.catalogue import GAMES
from turnwire.engine.rules.registry import find_ruleset, new_game
from turnwire.engine.support.signal import Signal
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.values import Outcome

BOARDS = [
    *("othello", "hex num_rows=4 num_cols=6", "connect_four", "breakthrough rows=12", "checkers"),
    *("amazons", "gomoku", "clobber rows=11", "lines_of_action", "y board_size=6", "havannah"),
    *("mnk m=5 n=4", "checkers rows=12 columns=12"),
]


def test_every_game_is_played_or_refused_with_its_reason():
    for kind in pyspiel.registered_games():
        if kind.short_name in GAMES:
            options = {o.name: o.default for o in GAMES[kind.short_name].options}
            assert options.keys() <= kind.parameter_specification.keys()
            theirs = pyspiel.load_game(kind.short_name).get_parameters()
            assert all(options.get(name) in (None, value) for name, value in theirs.items())
        else:
            with pytest.raises(TurnwireError, match=r"it (has|takes|is not for)"):
                find_ruleset(f"spiel:{kind.short_name}")
    with pytest.raises(TurnwireError, match="chance in it and has hidden information"):
        find_ruleset("spiel:kuhn_poker")


@pytest.mark.parametrize(
    ("ruleset", "reason"),
    [
        ("spiel:hex board_size=1000", "to 25"),
        ("spiel:chess chess960=true", "chance"),
        ("spiel:crazyhouse chess960=true", "chance"),
        ("spiel:quoridor players=4", "players must be .* to 2"),
        ("spiel:chinese_checkers players=3", "players must be .* to 2"),
        ("spiel:nim pile_sizes=0", "no move"),
        ("spiel:nim pile_sizes=99999", "below 100"),
        ("spiel:hex num_rows=3 swap=true", "square"),
        ("spiel:checkers columns=12", "square"),
        ("spiel:amazons board_size=7", "== 6"),
        ("spiel:gomoku dims=3", "1000 cells"),
        ("spiel:go board_size=5 handicap=4", "19"),
    ],
)
def test_options_that_cannot_be_played(ruleset, reason):
    with pytest.raises(TurnwireError, match=reason):
        new_game(ruleset)


def test_parameters_that_crash_the_library_end_only_their_trial():
    with pytest.raises(TurnwireError, match="cannot take"):
        library.load_game("quoridor", (("board_size", 1),))


@pytest.fixture(scope="module")
def long_oware():
    """A game that the library has not ended at its greatest length, where it would raise."""
    for seed in count():
        game = new_game("spiel:oware num_houses_per_player=11 num_seeds_per_house=9")
        list(random_play(game, 1001, seed))
        if not game.state.is_terminal():
            return game


def test_oware_is_drawn_at_the_librarys_greatest_length(long_oware):
    for game in long_oware, new_game(long_oware.ruleset, position=long_oware.position()):
        assert (game.outcome(), game.legal()) == (Outcome(None, "length"), [])
        assert game.view()["gestures"] == []
        with pytest.raises(TurnwireError, match="the game is over"):
            game.play("A")
    assert len(long_oware.history) == 1000


@pytest.mark.parametrize("plies_left", [1, 3, 40])
def test_a_search_of_oware_stops_at_that_length(long_oware, plies_left):
    game = long_oware.copy()
    for _ in range(plies_left):
        game.undo()
    assert search(game, nodes=300).move in game.legal()


def test_a_survey_of_oware_stops_at_that_length(long_oware):
    assert min(long_oware.searcher().vocabulary(long_oware)["most"]) >= 1


@pytest.mark.parametrize("ruleset", BOARDS)
def test_a_gesture_changes_the_cells_that_it_names(ruleset):
    game, rng = new_game(f"spiel:{ruleset}"), Random(1)
    while not game.over and len(game.history) < 60:
        view, mover = game.view(), game.turn
        assert next(view_faults(view, game.legal(), game.players), None) is None
        gesture = rng.choice(view["gestures"])
        game.play(gesture["move"])
        before, after = ({p["cell"]: p["player"] for p in v["pieces"]} for v in (view, game.view()))
        if gesture.get("label") == "from":
            assert before[gesture["target"]] == mover
        elif gesture.get("label") == "shoot":
            assert {"cell": gesture["target"], "type": "wall"} in game.view()["marks"]
        elif "target" in gesture:
            assert before.get(gesture["target"]) != mover == after[gesture["target"]]
        if "origin" in gesture:
            assert before[gesture["origin"]] == mover and gesture["origin"] not in after


def test_showboard_slants_hexagons_and_falls_back_on_the_diagram():
    lines = "set-ruleset y board_size=3\nplay b1\nshowboard\nset-ruleset nim\nshowboard\n"
    shown = subprocess.run([TURNWIRE, "engine"], input=lines, capture_output=True, text=True).stdout
    assert "  a b c\n 1 . X .\n  2 . .\n   3 .\n" in shown
    assert "(0): 1 3 5 7\nTo move: black" in shown


def test_moves_go_back_to_the_librarys_spelling():
    game = new_game("spiel:amazons")
    move = game.play("X From (7, 1)")
    assert (move, game.move_for_programs(move)) == ("X_From_(7/_1)", "X From (7, 1)")


def test_builtin_wins_and_blocks():
    assert (
        search(new_game("connect_four", position="start x0 o1 x0 o1 x0 o2"), nodes=9).move == "x0"
    )
    assert search(new_game("connect_four", position="start x3 o1 x3 o1 x3"), nodes=400).move == "o3"


def test_a_kept_tree_and_its_lines_are_spelt_by_position():
    game = new_game("spiel:chess")
    searcher = game.searcher()(4)
    for _ in range(4):
        move, info = search(game, searcher, nodes=60)
        assert new_game(game.name, position=" ".join([game.position(), *info.lines[0].moves]))
        game.play(move)


@pytest.mark.parametrize("name", ["othello", "connect_four", "breakthrough", "mancala", "gomoku"])
def test_a_network_can_tell_positions_and_moves_apart(name):
    game, seen = new_game(f"spiel:{name}"), set()
    searcher, vocabulary = game.searcher()(1), game.searcher().vocabulary(game)
    for _ in random_play(game, 5):
        cells, choices, _ = searcher.encoding(game, 0, Signal(), vocabulary).describe()
        seen.add(bytes(cells))
        assert len(set(zip(choices["first"], choices["second"], strict=True))) == len(game.legal())
    assert len(seen) == 6
