"""The SGF of Hex and Othello."""

import random

import pytest

from tests.support import converse, damaged
from turnwire.engine.records.formats import read_records, write_record
from turnwire.engine.records.record import Record
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.values import Outcome

FORCED_PASS = "f5 f6 d3 g5 h5 h4 f7 h6"


def only(text, ruleset=None):
    [record] = read_records(text, ruleset)
    return record


def stones(game):
    return {piece["cell"]: piece["player"][0] for piece in game.view()["pieces"]}


def test_hex_is_read_on_its_own_board():
    record = only("(;FF[4]GM[11]SZ[11]PB[a];B[a2];W[F6](;B[c3];W[resign])(;B[d4]))", "go")
    assert (record.moves, record.outcome) == (["a2", "f6", "c3"], Outcome("black", "resign"))
    assert record.plies[2].variations[0][0].move == "d4"
    view = only("(;GM[11]SZ[5:3];B[e3])", "spiel:hex swap=true").game().view()
    assert (len(view["columns"]), len(view["rows"])) == (5, 3)


@pytest.mark.parametrize(
    ("result", "last", "reason"),
    [
        ("RE[B]", ";B[resign]", "resign"),
        ("RE[?]", ";B[resign]", "resign"),
        ("RE[B]", "", "unknown"),
    ],
)
def test_little_golems_hex_is_not_taken_for_go(result, last, reason):
    record = only(f"(;FF[4]EV[hex.ch.1]PB[a]PW[b]SZ[13]{result};W[ac];B[swap];W[dj]{last})")
    assert stones(record.game()) == {"c1": "w", "d10": "b"}
    assert (record.players["black"], record.outcome) == ("a", ("black", reason))


@pytest.mark.parametrize(
    ("nodes", "board"),
    [
        (";W[swap-pieces];B[c3]", {"b1": "w", "c3": "b"}),
        (";W[swap-sides];W[c3]", {"a2": "b", "c3": "w"}),
        (";W[swap-pieces];W[c3]", {"a2": "b", "c3": "w"}),
        (";W[SWAP];W[c3]", {"a2": "b", "c3": "w"}),
    ],
)
def test_each_kind_of_swap_leaves_the_right_stones(nodes, board):
    record = only(f"(;GM[11]SZ[5];B[a2]{nodes})")
    assert stones(record.game()) == board
    assert only(write_record(record, "sgf")) == record


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ("GM[11];B[a1];W[a1]", "line 1: a1 is illegal"),
        ("GM[11];B[a1];W[b1];B[swap-pieces]", "swap is illegal"),
        ("GM[11]SZ[99]", "board_size"),
        ("GM[2]SZ[10]", "Othello is played on 8x8"),
        ("GM[2]AB[a1]", "only at the usual start"),
        ("GM[2];B[f5];B[d6]", "pass is illegal"),
        ("GM[4];B[aa]", "GM\\[4\\] is not Go, Othello or Hex"),
    ],
)
def test_what_cannot_be_played_is_refused(nodes, cause):
    with pytest.raises(TurnwireError, match=cause):
        only(f"(;{nodes})")


@pytest.mark.parametrize("passing", ["", ";B[]", ";B[pass]", ";B[tt]", ";B[PA]", ";B[@@@@]"])
def test_othello_may_leave_out_a_pass(passing):
    moves = "".join(f";{'BW'[n % 2]}[{move}]" for n, move in enumerate(FORCED_PASS.split()))
    record = only(f"(;GM[2]SZ[8]AB[e4][d5]AW[dd][ee]RE[W+10]{moves}{passing};W[eg])")
    assert record.moves == [*FORCED_PASS.split(), "pass", "e7"]
    assert (record.outcome, record.margin) == (Outcome("white", "score"), 10)


@pytest.mark.parametrize(
    ("ruleset", "head"),
    [
        ("spiel:hex board_size=5 swap=true", "GM[11]"),
        ("spiel:hex num_rows=3 num_cols=5", "SZ[5:3]"),
        ("spiel:othello", "GM[2]"),
    ],
)
def test_a_game_reads_back_without_our_own_properties(ruleset, head):
    game, chance = new_game(ruleset), random.Random(ruleset)
    while not game.over:
        game.play("swap" if "swap" in game.legal() else chance.choice(game.legal()))
    text = write_record(Record.of(game), "sgf")
    assert head in text
    assert only(text) == Record.of(game)
    assert only(text.replace("XR[", "GC[")).moves == game.moves


@pytest.mark.parametrize("number", [2, 11])
def test_fuzzed_files_are_read_or_refused(number):
    clean = f"(;GM[{number}]SZ[8];B[f5](;W[f6];B[e6])(;W[d6]C[a]))"
    pieces = [
        *"()[];:0",
        "AB[a1]",
        "PL[W]",
        ";B[f4]",
        ";W[swap]",
        ";W[resign]",
        "AE[f5]",
        "XP[a=b]",
    ]
    for text in damaged(clean, pieces, 300):
        try:
            for record in read_records(text.replace("SZ[", "XX[")):
                write_record(record, "sgf")
        except TurnwireError as error:
            assert str(error).startswith(("line ", "it holds no game")), text


@pytest.mark.parametrize(
    ("nodes", "start", "moves"),
    [
        (";AB[b2][a1]AW[c3]PL[W]", "start black=a1,b2 white=c3 turn=white", []),
        ("AB[a1][b1];AE[b1];W[c3];B[b1]", "start black=a1 turn=white", ["c3", "b1"]),
        (";B[a1];B[b2];W[c3]", "start black=a1 turn=black", ["b2", "c3"]),
        (";B[a1];AW[c3][c2]", "start black=a1 white=c2,c3 turn=white", []),
    ],
)
def test_hex_may_begin_from_stones(nodes, start, moves):
    record = only(f"(;GM[11]SZ[5]{nodes})")
    assert (record.start, record.moves) == (start, moves)
    text = write_record(record, "sgf")
    assert only(text) == only(text.replace("XP[", "XX[")) == record
    assert only(write_record(record, "moves")).start == start


@pytest.mark.parametrize("seed", range(20))
def test_stones_that_are_set_up_play_as_the_librarys_do(seed):
    ruleset, chance = "spiel:hex num_rows=3 num_cols=5", random.Random(seed)
    theirs, ours = new_game(ruleset), new_game(ruleset, position="start turn=black")
    while not theirs.over:
        assert (ours.legal(), ours.outcome()) == (theirs.legal(), None)
        ours.play(theirs.play(chance.choice(theirs.legal())))
    assert (ours.outcome(), stones(ours)) == (theirs.outcome(), stones(theirs))
    ours.undo()
    assert not ours.over


def test_builtin_finds_the_win_among_stones_that_are_set_up():
    lines = "set-ruleset spiel:hex board_size=3", "set-position start white=a3,b3 turn=white"
    *set_up, move, result = converse("\n".join([*lines, "genmove nodes=50", "result", ""]))
    assert [reply.strip() for reply in set_up] == ["=", "="]
    assert move in ("= c2", "= c3") and "winner=white" in result
