import pytest

from tests.support import cases
from turnwire.engine.games.five_elements.solver.searcher import Solver
from turnwire.engine.rules.registry import new_game
from turnwire.engine.search.searcher import Job
from turnwire.engine.support.signal import Signal
from turnwire.protocol.values import Limit

CASES = cases("five-elements")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.get("about", case["position"]))
def test_the_kernel_agrees_with_the_case(case):
    game = new_game("five-elements", position=case["position"])
    assert game.position() == case["position"]
    assert sorted(game.legal()) == case["legal"]
    for depth, leaves in enumerate(case["perft"], 1):
        assert game.perft(depth, Signal()) == leaves
    for move, after in case["after"].items():
        assert game.play(move) in case["legal"]
        assert game.position() == after == game.explain()[-1]["position"]
        game.undo()
        assert game.position() == case["position"]


@pytest.mark.parametrize("case", [c for c in CASES if "best" in c], ids=lambda c: c["position"])
def test_the_solver_proves_the_best_of_the_case(case):
    game = new_game("five-elements", position=case["position"])
    status, moves, _ = Solver(Solver.megabytes).solve(Job(game.copy(), Limit(), Signal()))
    if case["best"] is None:
        assert (status, moves) == ("unsolvable", ())
    else:
        assert (status, len(moves)) == ("optimal", case["best"])
        assert [game.play(move) for move in moves] == list(moves)
        assert game.over
