import io
import subprocess

import chess.pgn
import pytest

from tests.engine.records.test_round_trip import annotated, wander
from tests.support import program
from turnwire.engine.records.formats import read_records, write_record
from turnwire.engine.records.record import Evaluation, Record
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.values import Outcome

UNTIDY = """My games, 2026

[event "Club "open""]
[ White  "A" ] [Black "?"]

% escaped (
1.e4 {best (by test} e5!? $1 (1... c5 {)} (1... e6 2. d4) 2. Nf3) 2 . Bc4 ; rest ) of line
2... Nc6 3. Qh5 {[%clk 0:01:02.5] [%eval -0.5]} Nf6?? 4. Qxf7# 1-0
[Event "No result"]
1. d4
[Event "Next"]
[Result "1/2-1/2"]
1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. 0-0 O-O
"""


def test_a_collection_as_people_write_it():
    mate, short, drawn = read_records(UNTIDY)
    assert " ".join(mate.moves) == "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7"
    assert (mate.players, mate.tags) == ({"white": "A"}, {"Event": 'Club "open"'})
    assert mate.outcome == Outcome("white", "checkmate")
    assert (mate.plies[4].clock, mate.plies[4].evaluation) == (62.5, Evaluation(-50))
    assert (short.moves, short.outcome) == (["d2d4"], None)
    assert (drawn.moves[-2:], drawn.outcome) == (["e1g1", "e8g8"], Outcome(None, "unknown"))


def test_games_without_tags():
    text = "# book\n1. e4 e5\n2. Nf3\n1. d4 " + "(" * 50_000 + ")" * 50_000 + " d5 *\n"
    assert [len(record.moves) for record in read_records(text)] == [3, 2]


def test_variants_by_tag_and_by_the_callers_ruleset():
    [record] = read_records('[Variant "Elf-Orc"]\n*')
    assert record.game().variant == "elf-orc"
    [record] = read_records('[Event "?"]\n1. e4 *', "asymmetric-chess white=orc")
    assert record.ruleset == "chess"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[Event "a"]\n\n1. e4 e5\n2. Ke3', "line 4: Ke3 is illegal"),
        ("1. e4\n{open", "line 2: a { is never closed"),
        ("1. e4\n(1. d4\n", r"line 2: a variation's \( is never closed"),
        ("1. e4 )", r"line 1: unexpected \)"),
        ('[Event "a"]\n[Site b]', "line 2: a tag is written"),
        ('\n[Variant "Bughouse 3D"]', "line 2: no ruleset plays the variant .?bughouse 3d"),
    ],
)
def test_errors_name_the_line_and_the_cause(text, message):
    with pytest.raises(TurnwireError, match=message):
        list(read_records(text))


def test_a_game_from_a_position():
    game = new_game("chess", position="8/8/4k3/8/4P3/4K3/8/8 b - - 0 1")
    game.play("e6d6")
    game.play("e3d4")
    text = write_record(Record.of(game))
    assert '[FEN "8/8/4k3/8/4P3/4K3/8/8 b - - 0 1"]\n[SetUp "1"]' in text
    assert "1... Kd6 2. Kd4 *" in text


@pytest.fixture(scope="module")
def records():
    games = [wander(new_game("chess"), 150, seed) for seed in range(6)]
    return [annotated(game, game.outcome() or Outcome("black", "resign")) for game in games]


def test_python_chess_reads_moves_clocks_and_evaluations(records):
    for record in records:
        text = write_record(record)
        theirs = chess.pgn.read_game(io.StringIO(text))
        assert not theirs.errors and max(map(len, text.splitlines())) < 80
        assert [move.uci() for move in theirs.mainline_moves()] == record.moves
        reply = theirs.next().next()
        assert (reply.clock(), reply.eval().black().score(), reply.eval_depth()) == (
            3661.25,
            -35,
            7,
        )
        assert next(read_records(str(theirs))).plies == record.plies


def test_pgn_extract_has_no_complaint(records):
    text = "".join(map(write_record, records))
    done = subprocess.run(
        [program("pgn-extract"), "-s"], input=text, capture_output=True, encoding="utf-8"
    )
    assert done.stderr == ""
    assert [r.moves for r in read_records(done.stdout)] == [r.moves for r in records]


@pytest.mark.parametrize("ruleset", [None, "go", "chess"])
@pytest.mark.parametrize("text", ["1. e4 -- 2. e5", "1. e4 -- 2. d4", '[Event "a"] 1. e4 -- *'])
def test_a_null_move_is_refused_by_name(text, ruleset):
    with pytest.raises(TurnwireError, match="-- is illegal: it is a null move"):
        list(read_records(text, ruleset))


def test_a_slip_in_chess_does_not_make_a_game_of_go():
    with pytest.raises(TurnwireError, match="d4 is illegal"):
        list(read_records('[Event "a"] 1. e4 d4 *', "go"))
    assert next(read_records('[Event "a"] 1. E4 D4 *', "go")).moves == ["E4", "D4"]


@pytest.mark.parametrize("ruleset", [None, "go"])
@pytest.mark.parametrize(
    "text",
    ["1 e4 e5 2 Nf3 1–0", "1.e4 1…e5 2.♘f3! 1:0", "1. e4\ne5\n2.\nNf3 +– 1—0"],
)
def test_movetext_as_people_type_it(text, ruleset):
    [record] = read_records(text, ruleset)
    assert (record.moves, record.outcome.winner) == (["e2e4", "e7e5", "g1f3"], "white")


@pytest.mark.parametrize(
    ("text", "lengths"),
    [
        ("1. e4 e5\nd4 d5\nc4 c5", [2, 2, 2]),
        ("1. e4\nd4 d5 2. c4\n1 c4\nNf3 d5\ng3", [1, 3, 1, 2, 1]),
        ("e4 e5\n1 d4 d5 2 c4 ½–½", [2, 3]),
        ("1. e4 e5\n2. Nf3 Nc6\nBb5 a6", [6]),
    ],
)
def test_a_list_of_openings_of_which_some_are_numbered(text, lengths):
    assert [len(record.moves) for record in read_records(text)] == lengths


def test_extra_tags_are_in_ascii_order():
    [record] = read_records('[Zone "z"][ECO "C20"][Site "s"][Annotator "a"] 1. e4 1-0')
    names = [line[1:].split()[0] for line in write_record(record).splitlines() if line[:1] == "["]
    assert names[:7] == ["Event", "Site", "Date", "Round", "White", "Black", "Result"]
    assert names[7:] == sorted(names[7:]) and {"Zone", "ECO", "Annotator"} < {*names}


@pytest.mark.parametrize("variant", ["Chess960", "chess 960", "fischerandom", "Fischer Random"])
def test_chess960_agrees_with_python_chess(variant):
    fen = "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w HAha - 0 1"
    [record] = read_records(f'[Variant "{variant}"][FEN "{fen}"] 1. O-O O-O-O *')
    theirs = chess.pgn.read_game(io.StringIO(write_record(record)))
    assert [move.uci() for move in theirs.mainline_moves()] == record.moves == ["b1h1", "b8a8"]
    assert theirs.board().chess960 and next(read_records(str(theirs))) == record


def test_a_variant_with_a_shuffled_start_may_end_in_960():
    fen = "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R[HEhe] w HABhab - 0 1"
    [record] = read_records(f'[Variant "Seirawan960"] [FEN "{fen}"] 1. O-O O-O-O *')
    assert (record.ruleset, record.moves) == ("fairy:seirawan", ["b1h1", "b8a8"])


@pytest.mark.parametrize(
    ("variant", "ruleset"),
    [("S-chess", "seirawan"), ("Thai Chess", "makruk"), ("Racing Kings", "racingkings")],
)
def test_a_variant_may_have_any_of_its_usual_names(variant, ruleset):
    assert next(read_records(f'[Variant "{variant}"] *')).ruleset == f"fairy:{ruleset}"
