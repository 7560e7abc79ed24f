"""A session's game, refereed for its client."""

import json

import pytest

from tests.support import converse, program
from turnwire.protocol.words import write_word

WALLS = [move for row in range(1, 10) for move in (f"E{row}", f"F{row}")]
COUNTED = [*WALLS, "H5", "C5", "H6", "C6", "pass", "C7", "pass", "pass"]
BARE_KING = "4k3/8/8/8/8/8/8/4K2R w - - 0 1"


def starting(ruleset, moves=(), keys="", **fields):
    text = json.dumps({"ruleset": ruleset, "moves": list(moves), **fields})
    return f"contest-start {write_word(text)} {keys}"


def replies(*lines):
    answers = converse("".join(f"{line}\n" for line in lines))
    return [json.loads(text[2:]) if text.startswith("= {") else text for text in answers]


def test_the_players_marks_decide_the_count():
    start = starting("go size=9", COUNTED, dead=["H5"])
    first, marked, one, both = replies(
        start, "contest-mark black C6", "contest-act black agree", "contest-act white agree"
    )
    assert (first["phase"], first["dead"]) == ("marking", ["H5", "H6"])
    assert marked["dead"] == ["C5", "C6", "C7", "H5", "H6"]
    assert (one["phase"], one["agreed"]) == ("marking", ["black"])
    assert both["phase"] == "over"
    assert both["result"] == {"winner": "black", "reason": "score", "margin": 1.5}


def test_playing_on_survives_a_new_start():
    passed = ["C3", "pass", "pass"]
    _, on, view, again, moved, guessed = replies(
        *(starting("go size=5", passed), "contest-act white play-on", "view"),
        *(starting("go size=5", passed, "resumed=true"), "contest-play B2"),
        starting("go size=5", passed, "marking=false"),
    )
    assert on == again
    assert (on["phase"], on["turn"], len(view["gestures"])) == ("playing", "white", 25)
    assert moved["last"]["move"] == "B2"
    assert guessed["phase"] == "over"


@pytest.mark.parametrize(("moves", "winner"), [([], None), (["h1h2"], "white")])
def test_a_flag_loses_unless_against_a_bare_king(moves, winner):
    start = starting("chess", moves, "used=61", start=BARE_KING, tags={"TimeControl": "60"})
    standing, _, fallen = replies(start, "contest-run true", "contest")
    assert (standing["phase"], standing["running"]) == ("playing", False)
    assert fallen["result"] == {"winner": winner, "reason": "time", "margin": None}


@pytest.mark.parametrize(
    ("text", "faces"),
    [
        ('[TimeControl "60+2"]\n\n1. e4 {[%clk 0:00:50]} e5 {[%clk 0:01:01]} *', [50, 61]),
        ("(;SZ[9]TM[0]OT[5x30 byo-yomi];B[cc])", [30, 30]),
        ('[TimeControl "-"]\n\n1. e4 *', []),
    ],
)
def test_the_clocks_are_the_files(text, faces):
    [state] = replies(f"contest-start {write_word(text)}")
    assert [clock["face"] for clock in state["clocks"].values()] == faces


def test_what_cannot_be_done_is_refused():
    answers = replies(
        *(
            "contest",
            starting("chess", keys="resumed=true"),
            starting("chess"),
            "contest-play e2e5",
        ),
        *("contest-mark white e2", "contest-act white agree", "play e2e4", "contest"),
    )
    causes = ["no contest", "not stopped", None, "that way", "no dead", "still being", None]
    for answer, cause in zip(answers, [*causes, "no contest"], strict=True):
        assert cause is None or (answer.startswith("?") and cause in answer)


def test_moves_and_levels_are_read_as_in_files():
    _, knight, _, level, unsettled = replies(
        *("set-ruleset chess", "read-move Ng1-f3", "set-ruleset five-elements"),
        *('levels "name: Mine\\n@.A1.F1 - clear:F 3"', 'levels "@A1F1.. - clear:F 3"'),
    )
    assert knight == "= g1f3"
    assert 'name=Mine par=none text="" position="@.A1.F1 - clear:F 3"' in level
    assert "settled" in unsettled


def test_the_rulesets_say_which_a_wrapped_engine_cannot_play():
    engine = f"gtp:{program('gnugo')} --mode gtp"
    [reply] = converse("rulesets engine=true\n", "--engine", engine)
    listed = json.loads(reply[2:])
    assert [ruleset["name"] for ruleset in listed if "unplayable" not in ruleset] == ["go"]
