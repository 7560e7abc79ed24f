import random
import subprocess
import sys
import tracemalloc

import pytest

from bench import dead_stones
from tests.engine.games.searching import played
from tests.support import program
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.values import Outcome

KO = "1XO2/X1XO1/1XO2/5/5 w"
# Black's side holds a dead white stone, and White's a dead black one.
FINISHED = "4XO3/4XO3/1O2XO3/4XO3/4XO1X1/4XO3/4XO3/4XO3/4XO3 b captures=2,1"
# The corner's chains share two liberties.
SEKI = "1XXX1OX/OOOOOOX/XXXXXXX/1X1XXXX/XXXXXXX/OOOOOOO/1O1OOOO b"


def refusal(game, move, player=None):
    before = game.position(), game.moves
    with pytest.raises(TurnwireError) as caught:
        game.play(move, player)
    assert (caught.value.code, game.position(), game.moves) == ("illegal-move", *before)
    return caught.value.message


def test_an_illegal_move_names_its_rule():
    game = played("go size=5", "b4", KO)
    assert game.moves == ["B4"]
    assert "ko" in refusal(game, "C4")
    assert "ko" in refusal(played("go size=5", position=game.position()), "C4")
    assert "occupied" in refusal(game, "B4")
    assert "suicide" in refusal(played("go size=5", position=KO), "A5")
    assert all(
        "A1 to E5" in refusal(game, word) for word in ("F1", "I1", "resign", "", "A0", "\u212a1")
    )


def test_only_japanese_rules_let_an_older_board_return():
    moves = "B4 pass pass"
    assert "superko" in refusal(played("go size=5", moves, KO), "C4")
    assert played("go size=5 rules=japanese", moves, KO).play("C4") == "C4"


def test_under_aga_a_board_may_return_with_the_other_colour_to_move():
    start, sending_two = "5/5/5/OOX2/1X1X1 b", "A1 C1"
    assert "superko" in refusal(played("go size=5", sending_two, start), "B1")
    assert played("go size=5 rules=aga", sending_two, start).play("B1") == "B1"
    assert "superko" in refusal(played("go size=5 rules=aga", "B4 pass pass", KO), "C4")


def test_marked_stones_count_with_agas_handicap():
    game = played("go size=9 komi=0 rules=aga", "pass pass", f"{FINISHED} handicap=4")
    assert (game.score(), game.compensation) == ({"black": 45, "white": 39}, 3)
    game.mark(["H5"])
    assert game.score() == {"black": 10 - 1, "white": 36 + 1 + 3}


def test_either_colour_may_move_and_undo_restores_the_turn():
    game = played("go size=5", "B4", KO)
    before = game.position()
    assert "C4" in game.facing("white").legal()
    game.play("C4", "white")
    assert (game.turn, game.history[-1]) == ("black", ("white", "C4"))
    game.undo()
    assert game.position() == before
    faced = game.facing("white")
    faced.play("A1")
    faced.undo()
    assert (faced.turn, faced.moves, game.turn) == ("white", ["B4"], "black")


def test_play_resumes_after_two_passes():
    game = played("go size=9 komi=6.5", "E5 pass pass")
    assert (game.legal(), game.outcome()) == ([], Outcome("black", "score"))
    assert game.score() == {"black": 81, "white": 6.5}
    assert len(game.facing("white").legal()) == len(game.facing("black").legal()) == 81
    game.play("C3")
    assert not game.over
    game.undo()
    assert game.over


def test_a_long_game_is_taken_back_move_by_move():
    game, rng, positions = new_game("go size=6 rules=japanese"), random.Random(1), []
    for _ in range(1500):
        positions.append(game.position())
        game.play(rng.choice(game.legal() or ["pass"]))
    game = game.copy()
    while positions:
        game.undo()
        assert game.position() == positions.pop()


def test_a_game_is_small():
    new_game("go")
    tracemalloc.start()
    game = played("go", "D4 Q16")
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert sys.getsizeof(game.state) < size < 64 * 1024


@pytest.mark.parametrize(
    ("rules", "score"),
    [
        ("chinese", (45, 36)),
        ("japanese", (36 + 1 + 2, 27 + 1 + 1)),
        ("tromp-taylor", (10, 10)),
        ("aga", (45, 36)),
        ("new-zealand", (45, 36)),
    ],
)
def test_scoring(rules, score):
    game = played(f"go size=9 komi=0 rules={rules}", "pass pass", FINISHED)
    assert tuple(game.score().values()) == score
    dead = [] if rules == "tromp-taylor" else [["B7"], ["H5"]]
    assert game.groups("dead") == dead
    assert [[mark["cell"]] for mark in game.view()["marks"] if mark["type"] == "dead"] == dead


@pytest.mark.parametrize("seed", range(3))
def test_a_finished_game_is_counted_as_gnu_go_counts_it(seed):
    theirs = dead_stones.played(program("gnugo"), 9, seed)
    assert dead_stones.our_count(theirs)[:3] == (theirs.dead, theirs.score, [])


def test_a_group_that_lives_by_moving_first_is_doubtful_where_it_decides_the_game():
    straight_three = "3OX2/OOOOX2/XXXXX2/7/7/7/7 b"
    game = played("go size=7 komi=40.5", "pass pass", straight_three)
    assert game.doubtful() == ["A6", "B6", "C6", "D6", "D7"]
    game.mark(["A6"])
    assert game.doubtful() == ["A6", "B6", "C6", "D6", "D7"]
    assert played("go size=7 komi=0.5", "pass pass", straight_three).doubtful() == []
    assert played("go size=9", "pass pass", FINISHED).doubtful() == []


def test_an_opening_has_no_dead_stones():
    assert played("go size=9", "E5 C3 G3 C7 G7 pass pass").groups("dead") == []


def test_seki():
    game = played("go size=7 komi=0", position=SEKI)
    assert [group[0] for group in game.groups("seki")] == ["B7", "F7"]
    assert game.groups("dead") == []
    assert game.score() == {"black": 26, "white": 21}


def test_white_is_paid_for_handicap_stones_under_area_scoring():
    start = new_game("go size=9")
    line = start.arrange({"black": start.handicap_points(3, fixed=True)}, "white", 3)
    assert line == "9/9/2X3X2/9/9/9/2X6/9/9 w handicap=3"
    paid = {"chinese": 3.5, "aga": 2.5, "japanese": 0.5, "tromp-taylor": 0.5, "new-zealand": 0.5}
    for rules, points in paid.items():
        assert played(f"go size=9 komi=0.5 rules={rules}", position=line).score()["white"] == points


def test_fixed_handicaps_are_gnu_gos():
    asked = [(size, count) for size in range(5, 20) for count in range(1, 11)]
    script = "".join(f"boardsize {size}\nfixed_handicap {count}\n" for size, count in asked)
    command = [program("gnugo"), "--mode", "gtp"]
    replies = subprocess.run(command, input=script, capture_output=True, text=True).stdout
    for (size, count), reply in zip(asked, replies.split("\n\n")[1::2], strict=True):
        try:
            ours = ["=", *new_game(f"go size={size}").handicap_points(count, fixed=True)]
        except TurnwireError:
            assert reply.startswith("?"), (size, count)
        else:
            assert sorted(ours) == sorted(reply.split()), (size, count)


@pytest.mark.parametrize(("size", "count"), [(2, 3), (5, 2), (9, 12), (9, 80), (25, 624)])
def test_a_free_handicap_is_a_legal_position(size, count):
    game = new_game(f"go size={size}")
    line = game.arrange({"black": game.handicap_points(count, fixed=False)}, "white", count)
    assert line.count("X") == count


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ("9/9/9/9/9/9/9/9/9 b", "9 rows, but the size is 5"),
        ("5/5/6/5/5 b", "row 3"),
        ("5/5/2Z2/5/5 b", "no piece"),
        ("5/5/5/5/5", "BOARD TURN"),
        ("5/5/5/5/5 red", "black or white"),
        ("XO3/O4/5/5/5 b", "A5 has no liberty"),
        ("5/5/5/5/5 b ko=C3", "no ko"),
        ("5/5/5/5/5 b passes=3", "passes must be"),
        ("5/5/5/5/5 b captures=1", "two numbers"),
        ("5/5/5/5/5 b komi=1", "no field"),
    ],
)
def test_a_bad_position_names_its_cause(position, cause):
    with pytest.raises(TurnwireError, match=cause) as caught:
        new_game("go size=5", position=position)
    assert caught.value.code == "bad-position"
