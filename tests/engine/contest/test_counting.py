"""How a game of Go is counted when its players do not simply agree."""

import pytest

from tests.engine.contest.test_contest import begin, play, restored
from turnwire.engine import TurnwireError
from turnwire.engine.contest.terms import Phase

HALVES = "XXXXXXXXX/OOOOOOOOO/9/9/9 b"
PLAIN = f"9/9/9/9/{HALVES}"
"""Black leads by 1.5."""
UNSETTLED = f"3OX4/OOOOX4/XXXXX4/9/{HALVES}"
"""Whoever plays B9 decides whether White's corner lives, and with it the game."""
CORNER = ["A8", "B8", "C8", "D8", "D9"]
BLACK_WINS, WHITE_WINS = ("black", "score"), ("white", "score")


def stopped(position, **terms):
    return begin("go size=9", "pass pass", position, marking=60, absence=10, **terms)


@pytest.mark.parametrize("cheat", [None, "A5"])
@pytest.mark.parametrize("ending", [lambda it: it.claim("white", 20), lambda it: it.tick(100)])
def test_a_plain_count_stands_when_the_winner_leaves(cheat, ending):
    contest = stopped(PLAIN)
    contest.agree("black", 0)
    contest.leave("black", 0)
    if cheat:
        contest.mark("white", cheat, 0)
        contest.agree("white", 0)
    with pytest.raises(TurnwireError, match="black has left"):
        contest.play_on("white", 0)
    ending(contest)
    assert (contest.outcome, contest.record().dead) == (BLACK_WINS, ())


def test_false_marks_gain_a_leaver_nothing():
    contest = stopped(PLAIN)
    contest.mark("white", "A5", 0)
    contest.agree("white", 0)
    contest = restored(contest, 0)
    contest.start(0)
    contest.leave("white", 0)
    contest.claim("black", 20)
    assert contest.outcome == BLACK_WINS


def test_a_doubtful_count_is_played_out_if_nobody_accepts_it():
    contest = stopped(UNSETTLED)
    contest.tick(61)
    assert (contest.phase, contest.has_played_on) == (Phase.PLAYING, True)


def test_silence_is_consent_to_our_count_but_not_to_the_other_players_marks():
    accepted, changed = stopped(UNSETTLED), stopped(UNSETTLED)
    ours = accepted.ruling.outcome
    changed.mark("black", "A8", 0)
    for contest in (accepted, changed):
        contest.agree("black", 0)
        contest.tick(61)
    assert (accepted.outcome, changed.phase) == (ours, Phase.PLAYING)


def test_engines_are_asked_only_about_a_doubt():
    assert stopped(PLAIN, marks_only_doubts=True).outcome == BLACK_WINS
    assert stopped(UNSETTLED, marks_only_doubts=True).phase is Phase.MARKING


@pytest.mark.parametrize(
    ("black", "white", "outcome"),
    [
        (CORNER, ["d9"], BLACK_WINS),
        ([], [], WHITE_WINS),
        (CORNER, [], None),
        (CORNER, None, None),
        ([], ["J9"], None),
    ],
)
def test_only_an_agreed_list_of_dead_stones_settles_a_doubt(black, white, outcome):
    contest = stopped(UNSETTLED, marks_only_doubts=True)
    contest.declare("black", black, 0)
    contest.declare("white", white, 0)
    assert (contest.outcome, contest.has_played_on) == (outcome, outcome is None)


def test_players_who_only_pass_cannot_keep_a_game_open():
    contest = stopped(UNSETTLED)
    ours = contest.ruling.outcome
    for _ in range(2):
        contest.play_on("white", 0)
        play(contest, "pass pass")
    with pytest.raises(TurnwireError, match="only passed"):
        contest.play_on("white", 0)
    contest.tick(61)
    assert contest.outcome == ours
