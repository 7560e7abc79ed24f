"""PUCT with a real network: its limits, its cache, its symmetries and its proofs."""

import random
from functools import cache

import numpy as np
import pytest

from tests.engine.games.searching import played, search
from tests.engine.search.network.untrained import encoding_of, untrained
from turnwire.engine import new_game

BOTH = pytest.mark.parametrize("ruleset", ["go size=7", "belife size=7"])


@BOTH
def test_a_seed_and_a_node_count_repeat_a_search(ruleset):
    network = untrained(ruleset)
    first, same, other = (
        search(played(ruleset), nodes=300, lines=400, seed=seed, network=network).info
        for seed in (1, 1, 2)
    )
    assert first.lines == same.lines != other.lines
    assert first.nodes == sum(line.visits for line in first.lines) == 300
    assert 0 < sum(line.prior for line in first.lines) <= 1.0001
    for line in first.lines:
        assert played(ruleset, " ".join(line.moves)).moves == list(line.moves)
        assert 0 <= line.winrate <= 1 and line.score is not None


@BOTH
@pytest.mark.parametrize("size", [5, 12, 19])
def test_a_network_plays_any_size(ruleset, size):
    game = new_game(ruleset, {"size": size})
    move, info = search(game, nodes=20, ownership=True, network=untrained(ruleset))
    assert move in game.legal()
    assert len(info.ownership) == size * size and 0 < max(map(abs, info.ownership)) <= 1


@BOTH
def test_komi_moves_the_score_by_just_that_much(ruleset):
    scores = [
        search(played(f"{ruleset} komi={komi}"), nodes=1, network=untrained(ruleset)).info.lines[0]
        for komi in (0, 250.5)
    ]
    assert scores[0].score - scores[1].score == pytest.approx(25_050, abs=1)
    assert scores[1].winrate < 0.001


@pytest.mark.parametrize(
    ("ruleset", "moves", "mirrored"),
    [("go size=7", "C2 F4 B6", "F3 D6 B2"), ("belife size=7", "W@c2 G@f4", "W@f3 G@d6")],
)
def test_mirror_images_get_the_same_answer(ruleset, moves, mirrored):
    network = untrained(ruleset)
    one, other = (
        search(played(ruleset, each), nodes=1, ownership=True, network=network).info
        for each in (moves, mirrored)
    )
    assert one.lines[0][1:] == pytest.approx(other.lines[0][1:], abs=1e-5)
    assert one.lines[0].moves != other.lines[0].moves
    turned = [one.ownership[7 * column + 6 - row] for row in range(7) for column in range(7)]
    assert turned == pytest.approx(other.ownership, abs=1e-5)


@pytest.mark.parametrize("seed", range(12))
def test_each_belife_move_below_the_root_is_found_by_its_slots(seed):
    """A network that wants one kind of reply gets it, though placements are listed in bundles."""
    dice, game = random.Random(seed), played("belife size=6")
    while len(game.history) < 30:
        game.play(dice.choice([move for move in game.legal() if move != "pass"]))
    first = dice.choice(game.legal())
    after = played("belife size=6", " ".join([*game.moves, first]))
    layout, planes = encoding_of(after).layout, {}
    for choice in encoding_of(after).describe().choices:
        plane = (int(choice["first"]) - layout.moves) // layout.area
        planes.setdefault(plane, set()).add(after.spell(int(choice["move"])))
    for plane in sorted(planes.keys() - {-1, -2}):  # The pass has no plane.
        network = OnePlaneNetwork(plane)
        info = search(game, nodes=60, only=(first,), network=network).info
        assert info.lines[0].moves[1] in planes[plane]


class OnePlaneNetwork:
    vocabulary = None

    def __init__(self, plane):
        self.plane = plane

    def run(self, layout, count, inputs, answers):
        rows = np.ndarray((count, layout.slots), np.float32, answers)
        rows[:] = 0
        rows[:, layout.moves + self.plane * layout.area :][:, : layout.area] = 20


def test_transpositions_come_from_the_cache(plugin):
    network = untrained(plugin)
    assert search(played(plugin), nodes=2000, network=network).info.nodes == 2000
    assert 100 < network.evaluations < 1500


@BOTH
def test_the_tree_is_reused_only_with_its_network(ruleset):
    def visits(network):
        info = search(game, searcher, nodes=10, lines=400, network=network).info
        return sum(line.visits for line in info.lines)

    game, network = played(ruleset), untrained(ruleset)
    searcher = game.searcher()(8)
    game.play(search(game, searcher, nodes=1000, network=network).move)
    assert visits(network) > 15
    assert visits(None) == visits(untrained(ruleset)) == 10


@pytest.mark.parametrize("threads", [1, 3])
def test_a_full_tree_is_pruned_and_goes_on_growing(threads):
    game, network = played("belife size=5"), untrained("belife size=7")
    info = search(
        game, game.searcher()(1), nodes=3000, threads=threads, lines=200, network=network
    )[1]
    assert info.nodes == sum(line.visits for line in info.lines) == 3000


def test_a_pass_that_wins_is_proved_and_one_that_loses_is_shunned():
    network = untrained("belife size=7")
    for komi, white_wins in ((0.5, True), (-0.5, False)):
        game = played(f"belife size=5 komi={komi}", "pass")
        move, info = search(game, nodes=200, lines=2, only=("pass", "W@c3"), network=network)
        [passing] = [line for line in info.lines if line.moves == ("pass",)]
        assert (move == "pass", passing.winrate, passing.score) == (
            white_wins,
            white_wins,
            100 * komi,
        )


@cache
def minimax(ruleset, position):
    """Returns the mover's result, from -1 to 1."""
    game = new_game(ruleset, position=position)
    if outcome := game.outcome():
        return 0 if outcome.winner is None else -1
    return max(-minimax(ruleset, after(game, move)) for move in game.legal())


def after(game, move):
    game.play(move)
    position = game.position()
    game.undo()
    return position


@pytest.mark.parametrize("seed", range(12))
def test_proofs_agree_with_minimax(plugin, seed):
    ruleset, dice = f"{plugin} columns=5 rows=4", random.Random(seed)
    game = played(ruleset)
    while len(game.history) < 12:
        game.play(dice.choice(game.legal()))
        if game.over:
            game = played(ruleset)
    move, info = search(game, nodes=5000, lines=5, network=untrained(plugin))
    truth = minimax(ruleset, game.position())
    assert info.nodes < 5000 or not truth, "a proved root ends the search"
    assert -minimax(ruleset, after(game, move)) == truth
    assert (info.lines[0].mate or 0) * truth > 0 or (truth, info.lines[0].mate) == (0, None)
    for line in (line for line in info.lines if line.mate):
        assert minimax(ruleset, after(game, line.moves[0])) == (-1 if line.mate > 0 else 1)


def test_a_proof_counts_the_winners_moves(plugin):
    network = untrained(plugin)
    assert search(played(plugin, "a b a b a b"), nodes=500, network=network).info.lines[0].mate == 1
    best = search(played(plugin, "c c d d"), nodes=20_000, network=network).info.lines[0]
    assert (best.mate, best.winrate) == (2, 1.0) and best.moves[0] in "be"
    assert search(played(plugin, "c c d d e"), nodes=5000, network=network).info.lines[0].mate == -1


@pytest.mark.parametrize("ruleset", ["go size=5 komi=0", "belife size=5"])
def test_playouts_tell_ownership_too_from_the_movers_side(ruleset):
    stone = "X" if ruleset.startswith("go") else "E"
    board = "/".join([f"1{stone}1{stone}1", stone * 5, "5", "5", "5"])
    for turn, sign in (("b", 1), ("w", -1)):
        game = played(ruleset, position=f"{board} {turn}")
        assert search(game, nodes=50).info.ownership == ()
        assert sign * search(game, nodes=200, ownership=True).info.ownership[7] > 0.9
