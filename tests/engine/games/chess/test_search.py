from random import Random
from threading import Event, Thread

import pytest

from tests.engine.games.chess.helpers import PAIRINGS, game_of, scattered
from turnwire.engine.games.chess.search.back_rank import is_sound
from turnwire.engine.games.chess.search.searcher import ChessSearcher
from turnwire.engine.search.searcher import Job
from turnwire.engine.support.signal import Signal
from turnwire.protocol.values import Limit

MOST_MOVES = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"
ALL_CAPTURES = "k7/pp6/8/qQqQqQqQ/QqQqQqQq/qQqQqQqQ/6PP/7K w - - 0 1"


def think(game, searcher=None, signal=None, job=None, **limit):
    searcher = searcher or ChessSearcher(4)
    return searcher.search(Job(game.copy(), Limit(**limit), signal or Signal(), **(job or {})))


def play_out(game, white, black, plies=200):
    searchers = {"white": ChessSearcher(4), "black": ChessSearcher(4)}
    while not game.over and len(game.history) < plies:
        how = white if game.turn == "white" else black
        game.play(think(game, searchers[game.turn], **how).move)
    return game.outcome()


@pytest.mark.parametrize(
    ("pairing", "fen", "move", "mate"),
    [
        ("human-human", "7k/8/6K1/8/8/8/8/R7 w - - 99 90", "a1a8", 1),
        ("human-human", "r6k/6pp/7N/8/8/1Q6/6PP/7K w - -", "b3g8", 2),
        ("human-human", "kbK5/pp6/1P6/8/8/8/8/R7 w - -", "a1a6", 2),
        ("human-human", "7k/8/6K1/8/8/8/8/R7 b - -", "h8g8", -1),
        ("human-human", "r5k1/5Npp/8/8/8/1Q6/6PP/7K w - -", "f7h6", 3),
        ("elf-human", "6rk/6pp/8/4R3/8/8/8/K7 w - -", "e5h5", 1),
    ],
)
@pytest.mark.parametrize("depth", [5, 12])
def test_mates(pairing, fen, move, mate, depth):
    decision = think(game_of(pairing, fen), depth=depth)
    assert (decision.move, decision.info.lines[0].mate) == (move, mate)
    assert game_of(pairing, fen, " ".join(decision.info.lines[0].moves)).outcome().winner == "white"


@pytest.mark.parametrize(
    ("pairing", "units"),
    [
        ("human-orc", "R1"),
        ("human-elf", "BB"),
        ("elf-orc", "R1"),
        ("elf-orc", "Q1"),
        ("orc-elf", "Q1"),
    ],
)
def test_it_mates_a_lone_king(pairing, units):
    game = game_of(pairing, f"8/8/8/6k1/8/8/8/{units}K5 b - -")
    assert play_out(game, {"nodes": 20_000}, {"nodes": 2000}) == ("white", "checkmate")


def test_it_plays_for_stalemate_only_where_that_wins():
    fen = "7k/8/6KP/8/8/8/8/8 w - -"
    assert think(game_of(fen=fen, stalemate="loss"), depth=8).info.lines[0].mate == 1
    assert abs(think(game_of(fen=fen), depth=8).info.lines[0].score) < 30


def test_it_seeks_a_repetition_when_lost_and_shuns_it_when_winning():
    fen, shuffle = "6nk/8/8/8/8/8/8/KQ6 w - -", "b1c1 g8f6 c1b1 f6g8 b1c1 g8f6 c1b1"
    decision = think(game_of(fen=fen, moves=shuffle), depth=6)
    assert (decision.move, decision.info.lines[0].score) == ("f6g8", 0)
    assert think(game_of(fen=fen, moves=shuffle + " f6g8"), depth=6).move != "b1c1"


def test_a_search_is_repeatable_and_clear_forgets():
    game, searcher = game_of("elf-orc"), ChessSearcher(4)
    first = think(game, searcher, depth=9).info
    assert think(game, searcher, depth=9).info.nodes != first.nodes
    searcher.clear()
    again = think(game, searcher, depth=9).info
    assert (again.nodes, again.lines) == (first.nodes, first.lines)


def test_seeds_vary_the_search():
    counts = [think(game_of(), depth=7, job={"seed": seed}).info.nodes for seed in (0, 1, 2, 2)]
    assert len(set(counts)) == 3


def test_the_node_limit_is_exact():
    limits = [1, 7, 1000, *range(12_345, 20_000, 97)]
    assert [think(game_of(), nodes=nodes).info.nodes for nodes in limits] == limits


@pytest.mark.parametrize("pairing", PAIRINGS)
def test_every_line_is_legal(pairing):
    random, searcher = Random(pairing), ChessSearcher(1)
    for _ in range(40):
        rules = {"stalemate": random.choice(["draw", "loss"]), "promotion": "captured"}
        game = scattered(random, pairing, **rules)
        if game.legal():
            info = think(game, searcher, nodes=random.randint(1, 3000), lines=3).info
            assert len({line.moves[0] for line in info.lines}) == len(info.lines)
            for line in info.lines:
                game_of(pairing, game.position(), " ".join(line.moves), **rules)


def test_each_iteration_reports_its_lines_best_first():
    reports = []
    only = ("a2a3", "e2e4", "g2g4", "g1f3")
    think(game_of(), depth=7, lines=9, only=only, job={"report": reports.append})
    assert [info.depth for info in reports] == list(range(1, 8))
    for info in reports:
        assert sorted(line.moves[0] for line in info.lines) == sorted(only)
        assert list(info.lines) == sorted(info.lines, key=lambda line: -line.score)


@pytest.mark.parametrize("fen", [None, MOST_MOVES, ALL_CAPTURES])
def test_an_expired_signal_still_gives_a_move(fen):
    game = game_of(fen=fen)
    decision = think(game, signal=Signal(hard=0), lines=500)
    assert decision.move in game.legal()
    assert decision.info.nodes <= 512


def test_threads_share_an_endless_search_until_it_is_stopped():
    game, signal, deep, results = game_of("orc-elf"), Signal(), Event(), []
    job = {"threads": 3, "report": lambda info: info.depth >= 8 and deep.set()}
    thread = Thread(target=lambda: results.append(think(game, None, signal, job, endless=True)))
    thread.start()
    assert deep.wait(60)
    assert not results
    signal.stop()
    thread.join()
    assert results[0].move in game.legal()


def test_an_only_move_is_played_without_spending_the_clock():
    decision = think(game_of(fen="7k/8/5K2/8/8/8/8/6R1 b - -"), signal=Signal(100, 400))
    assert (decision.move, decision.info.depth) == ("h8h7", 1)


def test_a_low_skill_loses_to_a_middling_one():
    for seed in range(3):
        weak, better = ({"nodes": 5000, "job": {"skill": skill, "seed": seed}} for skill in (0, 12))
        assert play_out(game_of(), weak, better) == ("black", "checkmate")


def test_a_lower_skill_prefers_a_mate_to_any_lead():
    for seed in range(10):
        game = game_of(fen="1r2k3/8/7b/4p3/3b1pr1/8/p1p4K/3q3n b - - 0 1")
        player = {"nodes": 5000, "job": {"skill": 12, "seed": seed}}
        assert play_out(game, player, player, plies=30) == ("black", "checkmate")


def test_it_arranges_a_sound_back_rank():
    game = game_of("elf-orc", setup="free")
    assert think(game, nodes=100, only=("QKRRBBNN",)).move == "QKRRBBNN"
    for _ in range(2):
        assert is_sound(game.play(think(game, nodes=20_000).move))
    assert think(game, depth=3).move in game.legal()
