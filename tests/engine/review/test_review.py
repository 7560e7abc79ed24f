"""The review of a game, from searches that the tests make up."""

import random
from dataclasses import replace

import pytest

from turnwire.engine.records.formats import read_records, write_record
from turnwire.engine.records.record import Evaluation, Record, plies_of
from turnwire.engine.review.annotation import Advice, review
from turnwire.engine.review.assessment import assess
from turnwire.engine.review.judging import MoveMark, accuracy, judge, winning_chances
from turnwire.engine.review.remarks import without_review
from turnwire.engine.rules.registry import new_game

INACCURACY, MISTAKE, BLUNDER = MoveMark


def value(figure):
    if isinstance(figure, str):
        return Evaluation(mate=int(figure[1:]))
    return Evaluation(winrate=figure) if isinstance(figure, float) else Evaluation(figure)


def reviewed(text, *searches):
    """Each search is a figure for the player to move and a line, or None."""
    advice = [Advice(value(s[0]), tuple(s[1].split())) if s else Advice() for s in searches]
    return review(next(read_records(text)), advice, "An engine 1.0")


@pytest.mark.parametrize(
    ("best", "played", "mark"),
    [
        *((0, -54, None), (0, -55, INACCURACY), (0, -111, MISTAKE), (0, -169, BLUNDER)),
        *((0.6, 0.501, None), (0.6, 0.5, INACCURACY), (1500, 900, None), (0, 300, None)),
        *(("#2", "#9", None), ("#-9", "#-2", None), ("#1", 1.0, None), ("#2", "#-2", BLUNDER)),
        *(("#2", 1000, INACCURACY), ("#2", 999, MISTAKE), ("#2", 700, BLUNDER)),
        *((-1000, "#-2", INACCURACY), (-701, "#-2", MISTAKE), (-700, "#-2", BLUNDER)),
    ],
)
def test_marks_are_those_of_lichess(best, played, mark):
    assert judge(value(best), value(played)) == mark


def test_the_curve_and_accuracy():
    assert winning_chances(Evaluation(100)) == pytest.approx(0.5910, abs=1e-4)
    assert winning_chances(Evaluation(-(2**53))) == 0
    assert accuracy([0.5, 0.5, 0.9], [0, 1]) == 100
    # The moves score 100 and 41.017, and weigh 0.5 and 10.
    assert accuracy([0.5, 0.5, 0.3], [0, 1]) == pytest.approx((43.826 + 58.173) / 2, abs=0.01)
    assert accuracy([0.5, None, 0.3], [0, 1]) is None


def test_points_of_view_mates_and_the_engines_own_move():
    searches = (30, "e2e4 e7e5 e7e5"), (90, "e7e5"), (60, "d2d4"), ("#1", "d8h4"), None
    record, performances, _ = reviewed("1. f3 e5 2. g4 Qh4#", *searches)
    assert [ply.evaluation for ply in record.plies] == list(map(value, (-90, -60, "#-1", 1.0)))
    assert [ply.nags for ply in record.plies] == [(2,), (), (4,), ()]
    assert [ply.move for ply in record.plies[0].variations[0]] == ["e2e4", "e7e5"]
    assert performances["black"].accuracy < 100 and not performances["black"].marks
    found = assess(record)
    assert found["chances"] == [0.528, 0.418, 0.555, 0, 0]
    assert [(m["ply"], m["better"]) for m in found["mistakes"]] == [(1, "e2e4"), (3, "d2d4")]


def test_a_forced_move_loses_nothing_and_a_stalemate_loses_the_win():
    record, performances, _ = reviewed("7k/8/5K2/8/8/8/8/7Q b - - 0 1 moves Kg8", None, ("#2", ""))
    assert record.evaluation == value("#-2") and performances["black"].accuracy == 100
    record, *_ = reviewed("7k/8/5K2/8/8/8/8/6Q1 w - - 0 1 moves Qg6", ("#1", "g1g7"), None)
    assert (record.plies[0].evaluation, record.plies[0].nags) == (Evaluation(0), (4,))


def test_a_side_that_moves_twice_keeps_its_point_of_view():
    searches = (0.5, "C3"), (0.8, "D4"), (0.7, "D4"), (0.3, "D4")
    record, *_ = reviewed("(;GM[1]SZ[9];B[ee];B[aa];W[df])", *searches)
    assert [ply.evaluation.winrate for ply in record.plies] == [0.8, 0.3, 0.7]
    assert [(ply.player, ply.move) for ply in record.plies[1].variations[0]] == [("black", "D4")]
    assert "SBKV[30]" in write_record(record) and "BM[2]" in write_record(record)


def test_a_persons_marks_and_lines_outlive_every_review():
    text = "1. f3?? {Mine.} (1. e4 {Solid.}) 1... a5 *"
    record, *_ = reviewed(text, (30, "e2e4"), (300, "e7e5 e2e4"), (0, ""))
    assert len(record.plies[0].variations) == 1
    extended = write_record(record).replace("line.})", "line.} 2... d5)")
    record, *_ = reviewed(extended, (0, ""), (0, ""), (0, ""))
    first, second = record.plies
    assert (first.nags, first.comment, first.variations[0][0].comment) == ((4,), "Mine.", "Solid.")
    assert (second.nags, second.comment, len(second.variations[0])) == ((), "", 3)


@pytest.mark.parametrize("ruleset", ["chess", "go size=5", "belife size=5", "five-elements"])
@pytest.mark.parametrize("file_format", ["pgn", "sgf", "jsonl"])
def test_a_second_review_leaves_nothing_of_the_first(ruleset, file_format):
    dice, game, legal = random.Random(ruleset), new_game(ruleset), []
    while len(legal) < 20 and not game.over:
        legal.append([move for move in game.legal() if move != "pass"] or ["pass"])
        game.play(dice.choice(legal[-1]))
    plies = (ply._replace(comment=dice.choice(["", "Mine."])) for ply in plies_of(game))
    record = Record(game.ruleset, plies=tuple(plies), comment="Reviewed by me.")
    one, other = (
        [Advice(value(dice.random()), (dice.choice(moves),)) for moves in [*legal, ["?"]]]
        for _ in range(2)
    )
    first = next(read_records(write_record(review(record, one, "A").record, file_format)))
    assert any(ply.variations for ply in first.plies)
    again = review(first, other, "B").record
    assert again.plies == review(record, other, "B").record.plies
    bare = tuple(ply._replace(evaluation=None) for ply in without_review(again).plies)
    assert replace(without_review(again), plies=bare, evaluation=None) == record
