"""The positions and games that press hardest on each kernel's buffers and counters."""

from itertools import product
from random import Random
from time import thread_time

import pytest

from tests.engine.games.searching import search
from tests.fuzz.exercise import exercise, look, wander
from tests.fuzz.positions import KINDS, diagram
from turnwire.engine.rules.game import MAX_PLIES
from turnwire.engine.rules.registry import new_game
from turnwire.engine.support.signal import Signal
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.values import PASS

GO_BOARDS = {
    "empty": lambda down, across: ".",
    "one chain": lambda down, across: "X",
    "most chains": lambda down, across: "X."[(down + across) % 2],
    "most liberties": lambda down, across: "X" if down % 3 == 1 or across == 0 else ".",
    "most ataris": lambda down, across: "Xo"[(down + across) % 2],
    "most kos": lambda down, across: [".XoX", "Xo.o"][down % 2][across % 4],
    "longest ladder": lambda down, across: {(1, 1): "o", (0, 1): "X", (1, 0): "X", (0, 2): "X"}.get(
        (down, across), "."
    ),
}
BELIFE_BOARDS = {
    "empty": lambda down, across: ".",
    "most enterprises": lambda down, across: "CWEMG"[(across + 2 * down) % 5],
    "most free sets": lambda down, across: "CWEM"[(across + 2 * down) % 4],
    "most hires": lambda down, across: ["CEGM", "wwww"][down % 2][across % 4],
    "most moves": lambda down, across: "CWEMG."[across % 6] if down % 2 else ".",
}
CHESS_POSITIONS = [
    "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",  # Petrović's 218 moves
    "QQQQQQnk/Q5nn/Q6Q/Q6Q/Q6Q/8/Q7/K6Q w - - 0 1",
    "kn6/nn6/qqq1qq1q/QqQqQqQq/qQqQ1Q1Q/Q2QQ3/6NN/6NK w - - 0 1",
    "n1n1n1n1/PPPPPPPP/8/k7/7K/8/pppppppp/1N1N1N1N w - - 0 1",
    "k7/8/8/p1p1p1p1/P1P1P1P1/8/8/K7 w - - 0 999999999",
]
FULL_HAND = "".join((KINDS * 6)[:255])
MOST_WEAR = "'" * 254
PUZZLES = {
    "most moves": (["." * 16] * 16, FULL_HAND, "make:F9 255"),
    "one kind": (["." * 16] * 16, "W9" * 255, "harmony 0"),
    "one cell": (["."], FULL_HAND, "make:A9 1"),
    "most pieces": (["@" + "W9W8" * 7 + ".", *["W8W9" * 8, "W7W6" * 8] * 7], "-", "yin-yang 3"),
    "most wear": (["@.." + f"W9{MOST_WEAR}F1", "....F2"], "-", "clear 255"),
    "one column": (["@", "W1", *"." * 12, "E1", "."], "-", "clear:E 3"),
}


@pytest.mark.parametrize("shape", GO_BOARDS)
def test_the_largest_go_board(shape):
    rng = Random(shape)
    ruleset = f"go size=25 rules={rng.choice(['chinese', 'japanese', 'tromp-taylor'])}"
    exercise(new_game(ruleset, position=f"{diagram(25, GO_BOARDS[shape])} b"), rng)


@pytest.mark.parametrize("shape", BELIFE_BOARDS)
@pytest.mark.parametrize("turn", "bw")
def test_the_largest_belife_board(shape, turn):
    position = f"{diagram(19, BELIFE_BOARDS[shape])} {turn}"
    exercise(new_game("belife size=19 max-plies=0", position=position), Random(turn))


@pytest.mark.parametrize("position", CHESS_POSITIONS)
def test_crowded_chess_boards(position):
    games = 0
    for white, black in product(["human", "elf", "orc"], repeat=2):
        try:
            game = new_game("asymmetric-chess", {"white": white, "black": black}, position)
        except TurnwireError as error:
            assert "is in check" in error.message
        else:
            exercise(game, Random(white + black))
            games += 1
    assert games


@pytest.mark.parametrize("shape", PUZZLES)
def test_the_largest_puzzles(shape):
    rows, hand, rest = PUZZLES[shape]
    exercise(new_game("five-elements", position=f"{'/'.join(rows)} {hand} {rest}"), Random(1))


@pytest.mark.parametrize(
    ("ruleset", "position"),
    [
        ("go", "/".join(["19"] * 19) + " b captures=1000000000,1000000000"),
        ("belife max-plies=0", "/".join("9" * 9) + " b plies=1000000000"),
        ("chess", "k7/7p/8/8/8/8/7P/K7 b - - 0 999999999"),
    ],
)
def test_counters_go_on_from_their_greatest(ruleset, position):
    game, rng = new_game(ruleset, position=position), Random(1)
    wander(game, rng, 10)
    look(game, rng)


@pytest.mark.parametrize(
    ("ruleset", "position"),
    [("go size=5 rules=japanese", None), ("five-elements", "@.W1 - clear 0")],
)
def test_the_longest_game(ruleset, position):
    game = new_game(ruleset, position=position)
    while len(game.history) < MAX_PLIES - 100:
        game.play(PASS)
    game = game.facing(game.turn)
    assert search(game, nodes=50, may_resign=False).move in game.legal()


@pytest.mark.parametrize("ruleset", ["go size=5 rules=tromp-taylor", "belife size=5 max-plies=0"])
def test_a_long_game_that_never_repeats(ruleset):
    game, rng = new_game(ruleset), Random(1)
    while len(game.history) < 3000 and not game.over:
        game.play(rng.choice([move for move in game.legal() if move != PASS] or [PASS]))
    assert len(game.history) > 1000
    exercise(game, rng)


def test_a_long_chess_game():
    game, rng = new_game("chess"), Random(1)

    def delay(move):
        """Best is a move that ends nothing, and resets the clock only when it must."""
        game.play(move)
        rank = not game.over, int(game.position().split()[4]) > 0, rng.random()
        game.undo()
        return rank

    while len(game.history) < 1200:
        game.play(max(game.legal(), key=delay))
    exercise(game, rng)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("ruleset", "position", "nodes"),
    [
        ("go size=5", None, 12_000),
        ("belife size=5", None, 6_000),
        ("asymmetric-chess white=elf black=orc", None, 150_000),
        ("chess", "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1", 300_000),
        ("five-elements", "/".join(["." * 9] * 9) + " W1W1F2E3M1A2A2 make:F9 3", 200_000),
    ],
)
def test_a_search_outgrows_the_smallest_table(ruleset, position, nodes, threads):
    game = new_game(ruleset, position=position)
    decision = search(game, game.searcher()(1), nodes=nodes, threads=threads, may_resign=False)
    assert decision.move in game.legal()


@pytest.mark.parametrize("ruleset", ["go size=2", "belife size=19", "chess", "five-elements"])
def test_the_deepest_perft_stops(ruleset):
    """A busy machine may need the longer times to reach a leaf, but spends no more CPU."""
    for seconds in (0.02, 0.2, 2, 20):
        game, signal, began = new_game(ruleset), Signal(hard=seconds), thread_time()
        leaves = game.perft(32, signal)
        assert signal.expired() and thread_time() - began < seconds + 0.25
        if leaves:
            break
    assert leaves > 0
