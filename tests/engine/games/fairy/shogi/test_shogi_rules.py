"""What shogi adds to the library's rules."""

import pytest

from turnwire.engine.records.formats import read_records, write_record
from turnwire.engine.records.record import Record, RecordedPly
from turnwire.engine.rules.notation import Notation
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.values import Outcome

KINGS = "4k4/9/9/9/9/9/9/9/4K4"


@pytest.mark.parametrize(
    ("given", "fen"),
    [
        ("b G2p 1", "[Gpp] w - - 0 1"),
        ("w 10P 24", "[PPPPPPPPPP] b - - 0 12"),
        ("b - 1", "[] w - - 0 1"),
        ("w -", "[] b - - 0 1"),
        ("b G", "[G] w - - 0 1"),
        ("b - - 0 1", "[] b - - 0 1"),
        ("w 0 1", "[] w - - 0 1"),
    ],
)
def test_sfen_is_told_from_fen(given, fen):
    assert new_game("shogi", position=f"{KINGS} {given}").position() == KINGS + fen


def test_sfen_is_read_after_its_keyword_and_in_relatives():
    game = new_game("minishogi", position="sfen 4k/5/5/5/K4 b 2P 1")
    assert game.position() == "4k/5/5/5/K4[PP] w - - 0 1"


@pytest.mark.parametrize("rest", ["b G2 1", "b X 1", "b G 1x1"])
def test_a_bad_sfen_is_refused(rest):
    with pytest.raises(TurnwireError) as caught:
        new_game("shogi", position=f"{KINGS} {rest}")
    assert caught.value.code == "bad-position"


PAWN_MATE = "8k/9/6NG1/9/9/9/9/9/K8[P] w"


@pytest.mark.parametrize(
    ("ruleset", "position", "drop", "is_legal"),
    [
        ("shogi", PAWN_MATE, "P@i8", False),
        ("shogi", "8k/9/9/9/9/9/1gn6/9/K8[p] b", "P@a2", False),
        ("shogi", "8k/9/7G1/9/9/9/9/9/K8[P] w", "P@i8", True),
        ("shogi", PAWN_MATE.replace("[P]", "[L]"), "L@i8", True),
        ("minishogi", "4k/2G2/3G1/5/K4[P] w", "P@e4", False),
        ("torishogi", "6k/4C2/5C1/7/7/7/K6[S] w", "S@g6", False),
        ("yarishogi", "6k/4+N2/5+N1/7/7/7/7/7/K6[P] w", "P@g8", True),
    ],
)
def test_a_dropped_pawn_may_give_check_but_not_mate(ruleset, position, drop, is_legal):
    game = new_game(ruleset, position=position)
    assert (drop in game.legal()) == is_legal
    if not is_legal:
        with pytest.raises(TurnwireError, match="a dropped pawn may not give mate"):
            game.play(drop)


@pytest.mark.parametrize(
    ("cycle", "winner"), [("a1a2 i9i8 a2a1 i8i9", None), ("h5i5 i9h9 i5h5 h9i9", "black")]
)
def test_the_fourth_repetition_is_a_draw_unless_one_side_always_checked(cycle, winner):
    game = new_game("shogi", position="8k/9/9/9/7R1/9/9/9/K8 b - 1")
    for move in cycle.split() * 3:
        assert not game.over
        game.play(move)
    assert game.outcome() == (winner, "repetition")


@pytest.mark.parametrize("form", ["pgn", "jsonl", "kif", "csa"])
def test_a_stored_game_that_ends_with_that_mate_still_opens(form):
    plies, outcome = (RecordedPly("white", "P@i8"),), Outcome("black", "checkmate")
    record = Record("fairy:shogi", PAWN_MATE, plies, outcome=outcome)
    assert record.game().outcome() == ("black", "illegal")
    read = next(read_records(write_record(record, form)))
    assert (read.moves, read.outcome) == (record.moves, outcome)
    assert Notation.of(game := read.game()).write_last(game) == "P*1b"
