"""Variations and annotations survive each full format, and agree with other readers."""

import io
import json
import random
from dataclasses import replace

import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sgfmill import sgf

from tests.engine.records.test_round_trip import FULL
from tests.engine.records.test_sgf import one
from tests.support import SAMPLES
from turnwire.engine.records.formats import read_file, read_records, write_record
from turnwire.engine.records.marks import COLOURS, SHAPES, AnnotationMark, sort_marks
from turnwire.engine.records.reading import read_written
from turnwire.engine.records.record import Evaluation, Record, RecordedPly
from turnwire.engine.records.variations import MAX_NESTING
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import TurnwireError


def some_marks(chance):
    for _ in range(chance.choice([0, 0, 3])):
        shape, cells = chance.choice(SHAPES), chance.choices(["a1", "c2", "B3", "E5", "?]"], k=2)
        to, text = cells[1] * (shape in ("arrow", "line")), "a:} ]%" * (shape == "label")
        yield AnnotationMark(shape, cells[0], to, text, chance.choice(["", *COLOURS]))


def some_line(game, chance, depth):
    plies = []
    while len(plies) < 3 and not game.over:
        forks = chance.choice([0, 0, 1, 2]) if depth < 2 and (plies or not depth) else 0
        ply = RecordedPly(
            game.turn,
            chance.choice(game.legal()),
            clock=chance.choice([None, 9.5]),
            evaluation=chance.choice([None, Evaluation(-12)]),
            comment=chance.choice(["", "(so)"]),
            nags=tuple(sorted(chance.sample([1, 2, 3, 4, 5, 6, 10, 14, 19], chance.randrange(3)))),
            marks=sort_marks(some_marks(chance)),
            variations=tuple(some_line(game.copy(), chance, depth + 1) for _ in range(forks)),
            preface=chance.choice(["", "Or:"]) if depth and not plies else "",
        )
        game.play(ply.move)
        plies.append(ply)
    return tuple(plies)


@settings(max_examples=30)
@given(st.sampled_from(["chess", "go size=9", "belife size=9", "five-elements"]), st.integers())
def test_a_tree_reads_back(ruleset, seed):
    game, chance = new_game(ruleset), random.Random(seed)
    record = Record(game.ruleset, None, some_line(game, chance, 0), evaluation=Evaluation(20))
    record = replace(record, marks=sort_marks(some_marks(chance)), tags={"TimeControl": "60+1"})
    for format in FULL:
        assert one(write_record(record, format)) == record


@pytest.mark.parametrize("format", FULL)
def test_annotated_files_of_version_1_still_read(format):
    [record] = read_file(SAMPLES / f"records/version-1-tree.{format}")
    first = record.plies[0]
    assert (record.dead, record.unstated, first.nags) == (("A5",), ("komi",), (1, 14))
    assert first.marks == (
        AnnotationMark("arrow", "A1", "B2", colour="red"),
        AnnotationMark("label", "B4", text="a b"),
    )
    assert [(ply.preface, ply.move) for ply in first.variations[0]] == [("Or:", "D2")]


def test_python_chess_finds_the_same_tree():
    text = "1. e4! {[%cal Rd1h5] [%csl Gf7]} ({Or} 1. d4 d5 (1... f5?! +=) 2. c4) (1. c4) 1... e5 *"
    theirs = chess.pgn.read_game(io.StringIO(write_record(one(text))))
    e4, d4, c4 = theirs.variations
    assert (e4.nags, d4.starting_comment, d4.variations[1].nags) == ({1}, "Or", {6, 14})
    assert [arrow.pgn() for arrow in e4.arrows()] == ["Gf7", "Rd1h5"]
    assert (c4.san(), e4.next().san(), one(str(theirs))) == ("c4", "e5", one(text))


def test_sgfmill_finds_the_same_tree():
    text = "(;SZ[9]TM[60]OT[5 fischer](;B[aa]TE[2]TR[bb:bc]LB[cc:x];W[bb]DO[])(;B[ee]BM[1]))"
    record = one(text)
    assert (record.tags, record.plies[0].nags) == ({"TimeControl": "60+5"}, (3,))
    root = sgf.Sgf_game.from_string(write_record(record)).get_root()
    first, second = root
    assert (root.get("TM"), first.get("TE"), second.get("BM"), first[0].get("DO")) == (60, 2, 1, 1)
    assert (first.get("TR"), first.get("LB")) == ({(7, 1), (6, 1)}, [((6, 2), "x")])


def test_dead_stones_and_the_records_own_result():
    stones = "(;SZ[5]KM[0]RE[B+35.5]AB[ca:ce]AW[aa];B[];W[]"
    record = one(f"{stones}TB[aa:be][da:ee])")
    assert (record.dead, record.margin) == (("A5",), 35.5)
    for kept in (record, replace(record, dead=())):
        assert [one(write_record(kept, format)) for format in FULL] == [kept] * 3
    theirs = sgf.Sgf_game.from_string(write_record(record))
    assert theirs.get_root().get("RE") == "B+35.5" and (4, 0) in theirs.get_last_node().get("TB")
    assert one(f"{stones})").dead is one("(;SZ[5]XD[A5];B[];W[])").dead is None


@pytest.mark.parametrize(
    ("text", "moves", "cause"),
    [
        ("1. e4 (1. d4 d4 2. c4) e5", ["d2d4"], "d4 is illegal"),
        ("1. e4 (1. d4 -- 2. c4) e5", ["d2d4"], "null move"),
        ("(;SZ[9](;B[aa];W[bb])(;B[ee];W[ee]))", ["E5"], "occupied"),
        ("(;SZ[9](;B[aa];W[bb])(;B[ee];AW[cc]))", ["E5"], "sets up stones"),
    ],
)
def test_a_faulty_variation_is_cut_and_says_so(text, moves, cause):
    first, _ = one(text).plies
    [variation] = first.variations
    assert [ply.move for ply in variation] == moves and cause in variation[-1].comment


def test_a_variation_that_outlasts_its_line():
    [ply] = one("(;SZ[9];B[aa](;C[end])(;W[bb]))").plies
    assert [entry.move for entry in ply.variations[0]] == ["A9", "B8"]


def test_variations_around_nodes_with_no_move():
    [ply] = one("(;SZ[9](;B[aa])(;C[or](;C[none])(;B[bb])))").plies
    assert [line[0].move for line in ply.variations] == ["B8"]
    [ply] = one("(;SZ[9](;AB[bb];W[aa])(;B[bb]))").plies
    assert not ply.variations and "sets up stones" in ply.comment


@pytest.mark.parametrize(("syntax", "text"), [("sgf", "(;;;;;)"), ("pgn", "1. e4 (d4) (c4)")])
def test_a_tree_has_a_size_limit(monkeypatch, syntax, text):
    monkeypatch.setattr(f"turnwire.engine.records.{syntax}.syntax.MAX_NODES", 4)
    with pytest.raises(TurnwireError, match=r"at most \d+ nodes"):
        one(text)


SGF_PIECES = "( ( ) ) ; ; ;B[aa] ;W[aa] ;B[] ;W[] ;W[ab] AB[aa] AE[aa] AW[cc] PL[W] C[x] TB[aa]"
PGN_PIECES = "( ( ) ) 1. 2 e4 d4 e5 d5 Nf3 -- $1 ! {x} * \n"


@given(st.randoms(use_true_random=True))
def test_any_tree_that_is_read_can_be_written_and_read_again(chance):
    for start, pieces in [("(;SZ[3]", SGF_PIECES), ("1. e4", PGN_PIECES)] * 20:
        text = " ".join([start, *chance.choices(pieces.split(" "), k=chance.randrange(14))])
        try:
            record = next(read_records(text + ")" * (text.count("(") - text.count(")"))))
        except TurnwireError:
            continue
        assert one(write_record(record)) == one(write_record(record, "jsonl")) == record, text


def nested(depth):
    return "(;SZ[9];B[]" + "(;W[])(;W[];B[]" * depth + ")" * depth + ")"


def test_nesting_has_a_limit():
    deepest = one(nested(MAX_NESTING))
    assert all(one(write_record(deepest, format)) == deepest for format in FULL)
    line = {"moves": ["pass"]}
    for _ in range(MAX_NESTING + 1):
        line = {"ruleset": "go", "moves": ["pass"], "plies": [{"variations": [line]}]}
    for text in (nested(20_000), "1. e4 " + "(1. d4 " * 20_000 + ")" * 20_000, json.dumps(line)):
        with pytest.raises(TurnwireError, match="nest at most 100 deep"):
            one(text)
        assert one(text, variations=False).moves


def test_an_evaluation_belongs_to_the_move_before_it_and_numbers_follow_the_fen():
    fen = '[FEN "4k3/8/8/8/8/8/4P3/4K3 b - - 0 23"]\n'
    record = one(fen + "{[%eval 1]} 23... Kd7 {[%eval 2]} (23... Ke7 24. e3) 24. e4 *")
    assert (record.evaluation.score, record.plies[0].evaluation.score) == (-100, -200)
    assert "(23... Ke7 24. e3) 24. e4 *" in write_record(record).replace("\n", " ")


TYPED = "6k1/1P6/8/3pP3/r7/8/4P3/4K1NR w K d6 0 2"


@pytest.mark.parametrize(
    ("word", "move"),
    [("b8N", "b7b8n"), ("e2-e4", "e2e4"), ("Ng1-f3", "g1f3"), ("exd6 e.p.", "e5d6")],
)
def test_typed_moves(word, move):
    assert read_written(new_game("chess", position=TYPED), word) == move
    assert read_written(new_game("chess", position=TYPED.replace("1NR", "2R")), "0-0") == "e1g1"


@pytest.mark.parametrize(
    ("word", "rule"),
    [("Ke2", "own unit stands on e2"), ("Rf1", "blocked on g1"), ("0-0", "to be empty")],
)
def test_an_illegal_typed_move_names_the_rule(word, rule):
    with pytest.raises(TurnwireError, match=f"{word} is illegal: .*{rule}"):
        read_written(new_game("chess", position=TYPED), word)
