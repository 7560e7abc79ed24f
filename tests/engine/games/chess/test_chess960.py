from random import Random

import chess
import pytest

from tests.engine.games.searching import search
from tests.fuzz import positions
from turnwire.engine.rules.registry import find_ruleset, new_game
from turnwire.engine.support.signal import Signal
from turnwire.protocol.errors import TurnwireError

# At depth 5, from the Chess Programming Wiki's "Chess960 Perft Results".
PERFT = {
    "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9": 8146062,
    "2nnrbkr/p1qppppp/8/1ppb4/6PP/3PP3/PPP2P2/BQNNRBKR w HEhe - 1 9": 16253601,
    "b1q1rrkb/pppppppp/3nn3/8/P7/1PPP4/4PPPP/BQNNRKRB w GE - 1 9": 6417013,
    "qbbnnrkr/2pp2pp/p7/1p2pp2/8/P3PP2/1PPP1KPP/QBBNNR1R w hf - 0 9": 9183776,
}


@pytest.mark.parametrize("fen", PERFT)
def test_published_perft_counts(fen):
    assert new_game("chess960", position=fen).perft(5, Signal()) == PERFT[fen]


def test_the_starts_have_their_standard_numbers():
    for number in range(960):
        game = new_game("chess960", {"number": number})
        assert game.position() == chess.Board.from_chess960_pos(number).fen()
    assert new_game("chess960").position() == chess.STARTING_FEN


def test_play_agrees_with_python_chess():
    castled = 0
    for seed in range(300):
        rng = Random(seed)
        game = positions.accepted(positions.chess960, rng)
        board = chess.Board(game.position(), chess960=True)
        for _ in range(6):
            moves = {move.uci(): move for move in board.legal_moves}
            assert sorted(game.legal()) == sorted(moves)
            assert game.position() == board.fen(en_passant="fen")
            assert new_game("chess960", position=board.shredder_fen()).position() == board.fen()
            castlings = [word for word, move in moves.items() if board.is_castling(move)]
            if not moves:
                break
            word = rng.choice(castlings or sorted(moves))
            castled += bool(castlings)
            assert game.san(word) == board.san(moves[word])
            assert game.read_san(game.san(word)) == word
            board.push(moves[game.play(word)])
    assert castled > 50


def test_the_search_mates_by_castling():
    game = new_game("chess960", position="4rkr1/4p1p1/8/8/8/8/8/6KR w H - 0 1")
    assert game.san("g1h1") == "O-O#"
    assert search(game, depth=3).move == "g1h1"


@pytest.mark.parametrize("rights", ["KQkq", "GBgb"])
def test_chess_points_a_shuffled_start_to_chess960(rights):
    with pytest.raises(TurnwireError, match="chess960"):
        new_game("chess", position=f"nrbkqbrn/pppppppp/8/8/8/8/PPPPPPPP/NRBKQBRN w {rights} - 0 1")


def test_a_refused_castling_names_its_rule():
    game = new_game("chess960", position="4k3/8/8/8/8/8/8/RN2K2R w Q - 0 1")
    for move, rule in {"e1g1": "own rook", "e1h1": "lost", "e1a1": "clear way"}.items():
        with pytest.raises(TurnwireError, match=rule):
            game.play(move)


def test_a_start_is_drawn_unless_it_is_given():
    ruleset = find_ruleset("chess960")
    assert len({ruleset.draw_start({}, Random(seed)) for seed in range(20)}) > 15
    assert ruleset.draw_start({"Number": "518"}, Random(1)) is None
    assert find_ruleset("chess").draw_start({}, Random(1)) is None
