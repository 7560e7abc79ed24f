"""The Monte Carlo search: its limits, its tree, and its sense in Go and Belife."""

import threading

import pytest

from tests.engine.games.go.test_go import FINISHED, KO, SEKI
from tests.engine.games.searching import played, search
from turnwire.engine.support.signal import Signal

BOTH = pytest.mark.parametrize("ruleset", ["go size=9", "belife"])


@BOTH
def test_a_seed_and_a_node_count_repeat_a_search(ruleset):
    first, same, other = (
        search(played(ruleset), nodes=400, lines=5, seed=s).info for s in (1, 1, 2)
    )
    assert (first.nodes, len(first.lines)) == (400, 5)
    assert first.lines == same.lines != other.lines


@BOTH
def test_lines_are_legal_and_best_first(ruleset):
    decision = search(played(ruleset), nodes=1500, lines=400)
    lines = decision.info.lines
    assert decision.move == lines[0].moves[0] and len(lines[0].moves) > 1
    assert [line.visits for line in lines] == sorted((line.visits for line in lines), reverse=True)
    assert sum(line.visits for line in lines) == 1500
    for line in lines:
        assert played(ruleset, " ".join(line.moves)).moves == list(line.moves)
        assert 0 <= line.winrate <= 1 and line.score is not None


def test_only_and_depth():
    info = search(played("go size=9"), depth=2, only=("A1", "pass"), lines=9).info
    assert info.nodes == 400
    assert {line.moves[0] for line in info.lines} <= {"A1", "pass"}
    assert search(played("go size=2", position="X1/1X b"), only=("B2",)).move == "B2"


@BOTH
def test_the_tree_is_reused_until_it_is_cleared(ruleset):
    game = played(ruleset)
    searcher = game.searcher()(8)
    for move in search(game, searcher, nodes=2000).info.lines[0].moves[:2]:
        game.play(move)
    assert sum(line.visits for line in search(game, searcher, nodes=10, lines=400).info.lines) > 20
    searcher.clear()
    assert search(game, searcher, nodes=50).info.lines == search(game, nodes=50).info.lines


def test_the_tree_is_not_reused_for_the_other_colour():
    game = played("go size=9")
    searcher, faced = game.searcher()(8), game.facing("white")
    search(game, searcher, nodes=300)
    assert search(faced, searcher, nodes=50).info.lines == search(faced, nodes=50).info.lines


@pytest.mark.parametrize("threads", [1, 3])
def test_a_full_tree_is_pruned_and_goes_on_growing(threads):
    game = played("go size=5 komi=24.5")
    info = search(game, game.searcher()(1), nodes=30_000, threads=threads, may_resign=False).info
    assert info.nodes == 30_000 and info.depth >= 4
    assert played(game.ruleset, " ".join(info.lines[0].moves[:4])).moves[0] == "C3"


@pytest.mark.parametrize("threads", [1, 2])
def test_analysis_reports_until_it_is_stopped(threads):
    signal, reports, before = Signal(), [], threading.active_count()

    def report(info):
        reports.append(info.nodes)
        if len(reports) == 3:
            signal.stop()

    search(
        played("belife"), signal=signal, endless=True, report=report, interval=0.02, threads=threads
    )
    assert len(reports) == 3 and reports == sorted(reports)
    assert threading.active_count() <= before


def test_a_flexible_budget_is_not_spent_to_its_end():
    signal = Signal(0.05, 60)
    assert search(played("go size=9"), signal=signal).info.seconds < 30


def test_low_skill_loses_to_full_skill():
    game = played("go size=7")
    while not game.over:
        skill = 0 if game.turn == "black" else 20
        game.play(search(game, nodes=300, skill=skill, may_resign=False).move)
    assert game.outcome().winner == "white"


def test_it_resigns_only_when_allowed():
    game = played("go size=7 komi=30", position=SEKI.replace("XXXXXXX/OOOOOOO", "XXXXXX1/OOOOO2"))
    assert search(game, nodes=1500).move == "resign"
    assert search(game, nodes=1500, may_resign=False).move in game.legal()


def test_it_does_not_resign_a_handicap_game_at_the_start():
    assert search(played("go size=9 komi=70"), nodes=1500).move != "resign"


def test_go_keeps_superko_at_the_root():
    game = played("go size=5", "B4 pass pass", KO).facing("black")
    assert "C4" not in [line.moves[0] for line in search(game, nodes=500, lines=99).info.lines]


def test_go_passes_to_win_but_not_to_lose():
    assert search(played("go size=9", "E5 pass"), nodes=100).move == "pass"
    assert search(played("go size=9 komi=-1", "pass"), nodes=100).move != "pass"
    assert search(played("go size=9", "E5 C3 G3 pass"), nodes=100).move != "pass"


@pytest.mark.parametrize("player", ["black", "white"])
def test_go_adds_no_stones_to_a_settled_japanese_game(player):
    game = played("go size=7 rules=japanese", position=SEKI).facing(player)
    assert search(game, nodes=300, may_resign=False).move == "pass"


@pytest.mark.parametrize(("rules", "cleanup"), [("chinese", True), ("tromp-taylor", False)])
def test_go_captures_dead_stones_where_it_must(rules, cleanup):
    game = played(f"go size=9 komi=7.5 rules={rules}", position=FINISHED.replace("1X1", "3"))
    while (move := search(game, nodes=200, cleanup=cleanup).move) != "pass":
        game.play(move)
        game.play("pass")
    assert "B7" not in game.stones()["white"]


def test_go_kills_at_the_vital_point():
    position = "3OX2/OOOOX2/XXXXX2/7/XXXXXXX/OOOOOOO/1O1O1O1 b"
    assert search(played("go size=7 komi=10.5", position=position), nodes=2000).move == "B7"


def test_belife_passes_to_win_but_not_to_lose():
    assert search(played("belife", "W@e5 pass"), nodes=100).move == "pass"
    assert search(played("belife komi=0.5", "W@e5 W@c3 C@g3 pass"), nodes=300).move != "pass"


@pytest.mark.parametrize(
    "position", ["4e/5/5/wccc1/CEMG1 b", "4e/5/5/CEMG1/1cc1c b"], ids=["hire", "place"]
)
def test_belife_gains_an_enterprise_on_the_last_ply(position):
    game = played("belife size=5 komi=2.5 max-plies=1", position=position)
    game.play(search(game, nodes=1500).move)
    assert (len(game.enterprises()), game.outcome().winner) == (1, "black")


def test_belife_builds_enterprises_and_finishes_its_game():
    game = played("belife size=7 max-plies=0")
    while not game.over and len(game.history) < 200:
        game.play(search(game, nodes=400, may_resign=False).move)
    assert game.over and len(game.enterprises()) >= 3
