from itertools import product
from random import Random

import chess
import pytest

from tests.engine.games.chess.helpers import PAIRINGS, game_of, scattered
from tests.engine.games.chess.plain_chess import PlainChess
from tests.support import cases
from turnwire.engine.rules.registry import new_game
from turnwire.engine.support.signal import Signal
from turnwire.protocol.errors import TurnwireError

RULES = [
    {"stalemate": stalemate, "setup": setup, "promotion": promotion}
    for stalemate, setup, promotion in product(
        ("draw", "loss"), ("standard", "free"), ("any", "captured")
    )
]
SHUFFLE = "g1f3 g8f6 f3g1 f6g8 "


@pytest.mark.parametrize("case", cases("asymmetric-perft"), ids=lambda case: case["about"])
def test_perft(case):
    game = game_of(f"{case['white']}-{case['black']}", case["fen"])
    assert [game.perft(n + 1, Signal()) for n in range(len(case["perft"]))] == case["perft"]
    assert game.position() == case["fen"]


@pytest.mark.parametrize("seed", range(12))
def test_random_games_agree_with_python_chess(seed):
    random = Random(seed)
    game = scattered(random, "human-human", most=5) if seed % 2 else new_game("chess")
    board = chess.Board(game.position())
    for _ in range(220):
        assert game.position() == board.fen(en_passant="fen")
        assert sorted(game.legal()) == sorted(move.uci() for move in board.legal_moves)
        drawn = board.is_repetition() or board.halfmove_clock >= 100
        assert game.over == (board.is_game_over() or drawn)
        assert game.can_win("white") != board.has_insufficient_material(chess.WHITE)
        assert game.can_win("black") != board.has_insufficient_material(chess.BLACK)
        if not game.legal():
            break
        move = random.choice(game.legal())
        san = board.san(chess.Move.from_uci(move))
        assert (game.san(move), game.read_san(san)) == (san, move)
        board.push_uci(game.play(move))


def follow(game, random, plies):
    model = PlainChess(game.settings, game.position())
    positions = []
    for _ in range(plies):
        assert sorted(game.legal()) == model.legal, game.position()
        assert game.outcome() == model.outcome(), game.position()
        if not model.legal:
            break
        positions.append(game.position())
        special = [move for move in model.legal if model.is_en_passant(move) or move[4:]]
        move = random.choice(special or model.legal)
        assert game.read_san(game.san(move)) == move
        model.play(game.play(move))
        assert type(game)(game.settings, game.position()).legal() == game.legal()
    for position in reversed(positions):
        game.undo()
        assert game.position() == position


@pytest.mark.parametrize("pairing", PAIRINGS)
def test_random_games_agree_with_a_plain_model(pairing):
    random = Random(pairing)
    for rules in RULES:
        game = game_of(pairing, **rules)
        if rules["setup"] == "free":
            game.play(random.choice(game.legal()))
            game.play(random.choice(game.legal()))
        follow(game, random, 24)
        follow(scattered(random, pairing, most=2, **rules), random, 40)
        for _ in range(5):
            follow(scattered(random, pairing, **rules), random, 3)


@pytest.mark.parametrize(
    ("pairing", "fen", "moves", "rules", "outcome"),
    [
        ("human-human", None, SHUFFLE * 2, {}, (None, "repetition")),
        (
            "human-human",
            None,
            "e2e4 g8f6 g1f3 f6g8 f3g1 g8f6 g1f3 f6g8 f3g1",
            {},
            (None, "repetition"),
        ),
        (
            "human-human",
            "6k1/8/8/8/3p4/8/4P3/6K1 w - -",
            "e2e4" + " g8h8 g1h1 h8g8 h1g1" * 2,
            {},
            None,
        ),
        ("human-human", "7k/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a8", {}, ("white", "checkmate")),
        ("human-human", "7k/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a2", {}, (None, "fifty-moves")),
        ("human-human", "7k/5Q2/6K1/8/8/8/8/8 b - -", "", {}, (None, "stalemate")),
        (
            "human-human",
            "7k/5Q2/6K1/8/8/8/8/8 b - -",
            "",
            {"stalemate": "loss"},
            ("white", "stalemate"),
        ),
        ("human-orc", "7k/8/8/8/8/8/8/KN6 w - -", "", {}, (None, "material")),
        ("orc-human", "7k/8/8/8/8/8/8/KN6 w - -", "", {}, None),
        ("human-orc", "7k/8/8/8/8/8/8/KN6 w - -", "", {"stalemate": "loss"}, None),
        ("human-human", "6bk/8/8/8/8/8/8/KB6 w - -", "", {}, (None, "material")),
        ("human-elf", "6bk/8/8/8/8/8/8/KB6 w - -", "", {}, None),
        ("elf-orc", "7k/8/8/8/8/8/8/K7 w - -", "", {"stalemate": "loss"}, (None, "material")),
    ],
)
def test_endings(pairing, fen, moves, rules, outcome):
    assert game_of(pairing, fen, moves, **rules).outcome() == outcome


def test_play_goes_on_past_a_draw():
    game = game_of(moves=SHUFFLE * 2)
    assert (game.over, game.perft(2, Signal())) == (True, 400)
    game.play("e2e4")
    assert not game.over


def test_free_setup():
    game = game_of("elf-orc", setup="free")
    assert game.position() == "8/pppppppp/8/8/8/8/PPPPPPPP/8 w - - 0 1"
    assert len(set(game.legal())) == game.perft(1, Signal()) == 5040
    assert game.play("bnqrknbr") == "BNQRKNBR"
    assert game.position() == "8/pppppppp/8/8/8/8/PPPPPPPP/BNQRKNBR b K - 0 1"
    again = game_of("elf-orc", game.position(), "RNBQKRBN", setup="free")
    assert again.position() == "rnbqkrbn/pppppppp/8/8/8/8/PPPPPPPP/BNQRKNBR w Kq - 0 1"
    assert (game.outcome(), game.view()["extra"]["setup"]["player"]) == (None, "black")
    for wrong in ("e7e5", "RNBQKBNN", "RNBQKBN"):
        with pytest.raises(TurnwireError, match="back rank must first be arranged"):
            game.play(wrong)
    game.undo()
    assert (game.turn, len(game.legal())) == ("white", 5040)


def test_a_pawn_with_no_promotion_still_gives_check():
    fen = "4k3/1P6/8/8/8/8/8/RNBQKBNR b - -"
    game = game_of(fen=fen, moves="e8f8", promotion="captured")
    assert not [move for move in game.legal() if move.startswith("b7")]
    assert "b8c8" not in game_of(fen=fen.replace("4k3", "1k6"), promotion="captured").legal()


@pytest.mark.parametrize(
    ("pairing", "fen", "move", "rule"),
    [
        ("human-human", None, "e2", "two squares"),
        ("human-human", None, "e4e5", "no unit on e4"),
        ("human-human", None, "e7e5", "White's turn"),
        ("human-human", None, "a1a2", "own unit stands on a2"),
        ("human-human", None, "a1a3", "blocked on a2"),
        ("human-human", None, "e1g1", "to be empty"),
        ("human-human", None, "e2e4q", "reaches the last rank"),
        ("elf-human", None, "e2e4", "a Fairy does not move that way"),
        ("elf-human", None, "c1b3", "blocked on b2"),
        ("orc-human", "7k/P7/8/8/8/8/8/K7 w - -", "a7a8q", "n .Werewolf., b .Harpy."),
        ("human-orc", "4k3/4r3/8/8/8/8/4N3/4K3 w - -", "e2c3", "leave the king in check"),
        ("human-human", "4k3/5r2/8/8/8/8/8/R3K2R w K -", "e1g1", "through or into check"),
        ("human-human", "4k3/5r2/8/8/8/8/8/R3K2R w K -", "e1c1", "right to castle"),
        ("human-human", "7k/5Q2/6K1/8/8/8/8/8 b - -", "h8h7", "game is over"),
    ],
)
def test_an_illegal_move_names_its_rule(pairing, fen, move, rule):
    game = game_of(pairing, fen)
    before = game.position()
    with pytest.raises(TurnwireError, match=rule):
        game.play(move)
    assert (game.position(), game.history) == (before, [])


def test_a_copy_is_independent_and_remembers():
    game = game_of(moves=SHUFFLE)
    twin = game.copy()
    for move in SHUFFLE.split():
        twin.play(move)
    assert (twin.over, game.over, len(game.history)) == (True, False, 4)


def test_the_view():
    view = game_of("elf-orc", "4k3/1P6/8/8/8/r7/8/4K3 b - -", "a3a1").view()
    assert {"cell": "a1", "kind": "orc-r", "player": "black"} in view["pieces"]
    assert view["kinds"]["orc-r"]["name"] == "Wyvern"
    assert [tuple(mark.values()) for mark in view["marks"]] == [
        ("a3", "last"), ("a1", "last"), ("e1", "check"),
    ]  # fmt: skip
    assert (1, 1) not in view["extra"]["diagrams"]["elf-b"]["moves"]
    view = game_of("elf-orc", "4k3/1P6/8/8/8/8/8/4K3 w - -").view()
    assert {"move": "b7a8n", "origin": "b7", "target": "a8", "kind": "elf-n"} in view["gestures"]
