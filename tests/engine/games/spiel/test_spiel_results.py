"""The results and scores of OpenSpiel's games."""

import subprocess
from random import Random

import pyspiel
import pytest

from tests.support import TURNWIRE
from turnwire.clients.check.rules import random_play
from turnwire.engine.contest.counting import judge
from turnwire.engine.games.spiel.checkers.state import CheckersState
from turnwire.engine.records.record import Record, RecordedPly
from turnwire.engine.rules.registry import new_game, ruleset_names
from turnwire.engine.rules.scoring import leader


def test_final_score_gives_othellos_margin_and_the_winner_at_hex():
    lines = [
        *("set-ruleset othello", "play-moves e6 f4 e3 f6 g5 d6 e7 f5", "final_score"),
        *("play c5", "final_score", "set-ruleset hex board_size=2", "final_score"),
        *("play-moves a1 b1 a2", "final_score", ""),
    ]
    said = subprocess.check_output([TURNWIRE, "engine"], input="\n".join(lines), text=True)
    answers = [line for line in said.splitlines() if line.strip("= ")]
    assert answers == ["= B+2", "= B+64", "? cannot score", "= B+"]


@pytest.mark.parametrize(
    ("name", "total"), [("othello", 64), ("mancala", 48), ("dots_and_boxes", 4), ("oware", None)]
)
def test_the_points_name_the_librarys_winner(name, total):
    for seed in range(20):
        game = new_game(f"spiel:{name}")
        list(random_play(game, 1000, seed))
        ruling = judge(game)
        assert ruling.outcome == (leader(ruling.score), "score")
        assert total in (None, sum(ruling.score.values()))


@pytest.mark.parametrize("size", [8, 9, 10, 12])
def test_our_moves_at_checkers_are_the_librarys(size):
    rules, rng = pyspiel.load_game("checkers", {"rows": size, "columns": size}), Random(1)
    for _ in range(10):
        theirs = rules.new_initial_state()
        ours = CheckersState(theirs.clone(), size)
        while not theirs.is_terminal():
            assert ours.current_player() == theirs.current_player()
            assert ours.legal_actions() == theirs.legal_actions()
            ours = ours.child(action := rng.choice(theirs.legal_actions()))
            theirs.apply_action(action)
            assert ours.move_number() == theirs.move_number()
            assert rng.random() < 0.9 or str(ours) == str(theirs)
        assert not any(theirs.returns()) or ours.returns() == theirs.returns()


@pytest.mark.parametrize("action", [-1, 0, 8 * 40, 8 * 40 + 3, 8 * 64, 2**30])
def test_checkers_refuses_an_action_that_is_no_move(action):
    with pytest.raises(ValueError, match="no move"):
        new_game("checkers").state.apply_action(action)


def test_checkers_is_drawn_after_forty_moves_each_by_kings_alone():
    def is_safe(move):
        return not any(
            action & 1 for action in game.state.child(game.actions[move]).legal_actions()
        )

    game, rng, quiet = new_game("checkers"), Random(1), 0
    while not game.over:
        kinds = {piece["cell"]: piece["kind"] for piece in game.view()["pieces"]}
        is_early = len(kinds) > 12
        safe = [move for move in game.legal() if not is_early and is_safe(move)]
        move = game.play(rng.choice(safe or game.legal()))
        is_step = abs(ord(move[0]) - ord(move[2])) == 1
        quiet = quiet + 1 if is_step and kinds[move[:2]] == "king" else 0
    assert (quiet, game.outcome()) == (80, (None, "move-count"))


@pytest.mark.parametrize("name", ["spiel:shogi", "spiel:xiangqi"])
def test_a_game_that_the_library_misjudges_is_not_offered_but_still_replays(name):
    assert name not in ruleset_names()
    words = [TURNWIRE, "match", "random", "random", "--ruleset", name]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode and f"use {name.replace('spiel', 'fairy')}" in done.stderr
    start = new_game(name)
    assert Record(name, None, (RecordedPly(start.turn, start.legal()[0]),)).game().history
