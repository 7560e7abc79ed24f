"""Adjudication by score ends a game at the ply where fastchess and Cute Chess would end it."""

import random

import pytest

from turnwire.engine import Outcome, new_game
from turnwire.engine.contest.adjudicators import DrawByScore, WinByScore
from turnwire.engine.records.record import Evaluation, RecordedPly

DRAWN = Outcome(None, "adjudication")
KNIGHTS = "g1f3 g8f6 b1c3 b8c6 f3g1 f6g8"


def ending(adjudicator, moves, scores, ruleset="chess", position=None):
    """The outcome, and the ply at which it comes."""
    game, plies = new_game(ruleset, position=position), []
    for move, score in zip(moves.split(), scores, strict=False):
        plies.append(RecordedPly(game.turn, game.play(move), evaluation=Evaluation(score)))
        if outcome := adjudicator(game, plies):
            return outcome, len(plies)
    return None


@pytest.mark.parametrize(
    ("moves", "ply"),
    [
        (KNIGHTS, 4),
        (f"e2e4 e7e5 {KNIGHTS}", 5),
        ("g1f3 e7e5 b1c3 b8c6 f3e5 g8f6 e5f3 f6g8", 8),
        ("e2e4 e7e5 d2d4 d7d5 a2a3 a7a6 h2h3 h7h6", None),
    ],
)
def test_a_capture_or_a_pawn_move_begins_the_count_of_level_moves(moves, ply):
    assert ending(DrawByScore(10, 2, 0), moves, [10, -10] * 4) == (ply and (DRAWN, ply))


def test_a_draw_waits_for_its_ply_whatever_move_number_the_first_position_has():
    late = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 30 60"
    assert ending(DrawByScore(0, 1, 6), KNIGHTS, [0] * 6, position=late) == (DRAWN, 6)


def test_a_game_with_no_pawns_counts_every_move():
    assert ending(DrawByScore(0, 2, 0), "A1 A2 E5 B1 F5", [0] * 5, "go size=9") == (DRAWN, 4)


@pytest.mark.parametrize(
    ("scores", "winner", "ply"),
    [
        ([800, -800, 800, -800], "white", 4),
        ([-800, 800, -800, 800, -800], "black", 5),
        ([-800, 800, -800, 800, -799, 800], None, None),
        ([800, -800, None, -800, 800, -800], None, None),
        ([800, 800, 800, 800, 800, 800], None, None),
        ([-800, -800, -800, -800, -800, -800], None, None),
    ],
)
def test_a_win_comes_after_the_losers_move(scores, winner, ply):
    expected = winner and (Outcome(winner, "adjudication"), ply)
    assert ending(WinByScore(800, 2), KNIGHTS, scores) == expected


@pytest.mark.parametrize(
    ("adjudicator", "score"),
    [(WinByScore(800, 2), 900), (WinByScore(800, 2), -900), (DrawByScore(10, 2, 0), 0)],
)
def test_one_player_with_many_moves_in_a_row_decides_nothing_alone(adjudicator, score):
    plies = [RecordedPly("black", "", evaluation=Evaluation(score))] * 6
    assert adjudicator(new_game("go size=9"), plies) is None


def test_random_games_are_drawn_where_a_running_count_says():
    chess = pytest.importorskip("chess")
    dice, draws = random.Random(1), 0
    for _ in range(40):
        board, scores, count, expected = chess.Board(), [], 0, None
        while not expected and len(scores) < 60 and not board.is_game_over():
            move = dice.choice(list(board.legal_moves))
            count *= not board.is_zeroing(move)
            board.push(move)
            scores.append(dice.randint(-11, 11))
            count = count + 1 if abs(scores[-1]) <= 10 else 0
            if count >= 6 and len(scores) >= 20:
                expected, draws = (DRAWN, len(scores)), draws + 1
        moves = " ".join(move.uci() for move in board.move_stack)
        assert ending(DrawByScore(10, 3, 20), moves, scores) == expected
    assert 5 < draws < 40
