"""The winner is the one that each variant's own rules give."""

from random import Random

import chess.variant
import pytest

from tests.engine.games.fairy.whole_history import compare
from turnwire.engine.contest.contest import TIME, Contest
from turnwire.engine.contest.terms import Terms
from turnwire.engine.games.fairy.core.line import PositionLine
from turnwire.engine.games.fairy.core.material import WinningMaterial
from turnwire.engine.records.record import Record
from turnwire.engine.rules.registry import find_ruleset, new_game
from turnwire.protocol.errors import TurnwireError

OPEN = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w"
GUARDS = "3a1a3/4k4/9/9/9/9/9/9/3K5/3A1A3 w"
CHASE = "4k4/9/9/9/c8/1R7/9/9/9/3K5 w"


def played(ruleset, position, moves=""):
    game = new_game(ruleset, position=position)
    for move in moves.split():
        assert not game.over
        game.play(move)
    return game


@pytest.mark.parametrize(
    ("name", "style", "position"),
    [
        ("makruk", "quiet", "4k3/8/8/8/8/8/8/R2K3R w"),
        ("cambodian", "quiet", "4k3/8/8/8/8/8/8/R2K3S w"),
        ("asean", "quiet", "4k3/8/8/8/8/8/8/N2K3Q w"),
        ("janggimodern", "repeating", None),
        ("janggi", "greedy", None),
        ("minishogi", "repeating", None),
        ("xiangqi", "repeating", None),
    ],
)
def test_a_sample_of_games_ends_as_the_library_says_from_the_whole_history(name, style, position):
    assert compare(name, style, 0, 200, position)


@pytest.mark.parametrize(
    ("name", "style", "position"),
    [("makruk", "quiet", "4k3/8/8/8/8/8/8/R2K3R w"), ("minishogi", "repeating", None)],
)
def test_so_do_the_games_of_a_users_copy_of_a_variant(name, style, position):
    assert compare(name, style, 0, 200, position, as_users=True)


@pytest.mark.parametrize(
    ("ruleset", "position", "moves", "outcome"),
    [
        ("armageddon", "4k3/8/8/8/8/8/8/4K3 w", "", ("black", "material")),
        ("janggi", GUARDS, "", ("black", "material")),
        ("janggi", GUARDS.replace("3a1a3", "3a5"), "", ("white", "material")),
        ("janggitraditional", GUARDS, "", (None, "material")),
        ("janggi", None, "e2e2 e9e9", ("black", "passes")),
        ("janggi", "9/3k5/9/9/9/9/9/9/4K4/R8 w", "e2d2 d9d9", ("white", "bikjang")),
        (
            "shatar",
            "5k2/8/6K1/8/p7/8/3BB3/7R w",
            "h1f1 f8g8 e2c4 g8h8 d2c3",
            ("white", "checkmate"),
        ),
        ("shatar", "7k/8/6K1/8/p1B5/8/3B4/8 w", "d2c3", (None, "niol")),
        ("xiangqi", CHASE, "b5b6 a6a5 b6b5 a5a6 " * 2, ("black", "repetition")),
        ("xiangqi", f"{CHASE} - - 118 70", "b5b4", None),
        ("xiangqi", f"{CHASE} - - 118 70", "b5b4 a6a7", (None, "move-count")),
        # The library finds too little material in these, though each ends in mate.
        ("ai-wok", "k7/8/1K6/8/8/8/8/7A w", "h1h8", ("white", "checkmate")),
        ("newzealand", "k7/8/1K6/5N2/8/8/8/8 w", "f5e7 a8b8 e7g8", ("white", "checkmate")),
        ("knightmate", "8/8/8/8/3K4/8/8/k1B5 w", "c1b2", ("white", "checkmate")),
        ("gustav3", "k9/*1K6*/*8*/*8*/*1N6*/*8*/*8*/10 w", "c4b6", ("white", "checkmate")),
    ],
)
def test_endings(ruleset, position, moves, outcome):
    assert played(ruleset, position, moves).outcome() == outcome


def test_janggi_is_counted_at_its_greatest_length():
    contest = Contest(played("janggi", None, "a1a2"), Terms({}, max_plies=1))
    contest.rule(contest.judge(), 0.0)
    record = contest.record()
    assert (record.outcome, record.margin) == (("black", "length"), 1.5)


@pytest.mark.parametrize(
    ("ruleset", "position", "winner"),
    [
        ("antichess", "8/8/6b1/8/8/8/5B2/8 w", None),
        ("antichess", "8/8/5b2/8/8/8/5B2/8 w", "black"),
        ("horde", "4k3/8/8/8/8/8/8/Q7 b", None),
        ("horde", "4k3/8/8/8/8/8/8/Q7 w", "black"),
        ("atomic", "4k3/8/8/8/8/8/8/R3K3 b", None),
        ("misere", "4k3/8/8/8/8/8/8/R3K3 w", "black"),
        ("misere", "4k3/8/8/8/8/8/8/R3K3 b", None),
        ("spartan", "4k3/8/8/8/8/8/8/R3K3 w", None),
        ("armageddon", "4k3/8/8/8/8/8/8/R3K3 w", "black"),
        ("armageddon", "r3k3/8/8/8/8/8/8/4K3 b", "black"),
        ("spiel:chess", None, "black"),
    ],
)
def test_a_fallen_flag_loses_only_to_a_side_that_can_win(ruleset, position, winner):
    contest = Contest(new_game(ruleset, position=position), Terms({}))
    contest.forfeit(contest.turn, TIME)
    assert contest.outcome.winner == winner


def test_an_agreed_draw_at_armageddon_is_blacks_win():
    contest = Contest(new_game("armageddon"), Terms({}))
    for player in contest.game.players:
        contest.offer(player, "draw", 0.0)
    assert contest.outcome == ("black", "draw-odds")


@pytest.mark.parametrize("name", ["chess", "antichess", "atomic", "horde", "crazyhouse"])
def test_material_is_judged_as_by_python_chess(name):
    rng, material = Random(1), WinningMaterial.of(find_ruleset(f"fairy:{name}"))
    kings = {"antichess": "", "horde": "k"}.get(name, "Kk")
    for _ in range(1500):
        white, black = ("".join(rng.choices("QRBBBNNP", k=rng.randint(not kings, 3))) for _ in "wb")
        letters = kings + white + black.lower()
        board = chess.variant.find_variant(name)(None)
        board.turn = rng.random() < 0.5
        for square, letter in zip(rng.sample(range(8, 56), len(letters)), letters, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        ours = [material.can_win(board.fen(), side, False) for side in (0, 1)]
        assert ours == [not board.has_insufficient_material(c) for c in chess.COLORS], board.fen()


@pytest.mark.parametrize(
    ("ruleset", "fields", "checks"),
    [
        ("3check", "KQkq - 0 2", "KQkq - 3+3 0 2"),
        ("3check", "KQkq", "KQkq - 3+3 0 1"),
        ("3check", "KQkq - 2+1 0 2", "KQkq - 2+1 0 2"),
        ("3check", "KQkq - 0 2 +1+0", "KQkq - 2+3 0 2"),
        ("5check", "KQkq - 0 2 +1+0", "KQkq - 4+5 0 2"),
        ("5check", "0 2", "- - 5+5 0 2"),
    ],
)
def test_checks_that_a_fen_leaves_out_are_all_still_to_give(ruleset, fields, checks):
    assert played(ruleset, f"{OPEN} {fields}").position() == f"{OPEN} {checks}"


@pytest.mark.parametrize("fields", ["KQkq - 0 2 +4+0", "KQkq - 12+3 0 2", "KQkq - 3+3 0 2 +1+0"])
def test_a_count_of_checks_that_cannot_be_is_refused(fields):
    with pytest.raises(TurnwireError, match="checks"):
        played("3check", f"{OPEN} {fields}")


@pytest.mark.parametrize(
    ("ruleset", "position", "castling"),
    [
        ("crazyhouse", "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w HAha", "b1h1"),
        ("crazyhouse", "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w KQkq", "b1h1"),
        ("atomic", "4k3/pppppppp/8/8/8/8/PPPPPPPP/4K1RR w G", "e1g1"),
        ("seirawan", "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R[HEhe] w HABhab", "b1h1"),
    ],
)
def test_a_shuffled_start_castles_onto_the_rook(ruleset, position, castling):
    game = played(ruleset, position)
    assert game.castles_onto_rook and not new_game(ruleset).castles_onto_rook
    assert game.read_san("O-O") == game.check(castling[:2] + "g1") == castling
    game.play(castling)
    assert "RK" in game.position() and Record.of(game).game().position() == game.position()


def test_the_usual_squares_are_not_shuffled_and_a_stale_right_is_refused():
    assert "e1g1" in played("crazyhouse", "r3k2r/8/8/8/8/8/8/R3K2R w HAha").legal()
    with pytest.raises(TurnwireError, match="a king or a rook has moved"):
        played("crazyhouse", "r3k2r/8/8/8/8/8/8/R2K3R w KQkq")


def test_the_library_gets_a_short_history_unless_a_position_recurs():
    line = PositionLine("0 w - - 0 1")
    for ply in range(1, 1000):
        line.push("move", f"{ply} w - - 0 1")
    assert len(line.claimable_history()[1]) < 20
    line.push("move", "100 w - - 0 1")
    assert len(line.claimable_history()[1]) >= 900
