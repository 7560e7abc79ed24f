import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor
from queue import Queue
from random import Random

import pytest

from tests.engine.games.five_elements import plain
from tests.engine.games.five_elements.positions import LONG, random_position
from tests.support import converse
from turnwire.engine import Limit, new_game
from turnwire.engine.games.five_elements.levels.draft import GOAL_FORMS, LevelDraft, pick_goal
from turnwire.engine.games.five_elements.rules.board import LevelBoard
from turnwire.engine.games.five_elements.rules.position import PositionError, read_position
from turnwire.engine.games.five_elements.solver.bound import LowerBound
from turnwire.engine.games.five_elements.solver.search import ProofSearch
from turnwire.engine.games.five_elements.solver.searcher import Solver
from turnwire.engine.search.searcher import Job
from turnwire.engine.support.signal import Signal


def job(position, signal=None, **limit):
    return Job(new_game("five-elements", position=position), Limit(**limit), signal or Signal())


def solves(position, moves):
    game = new_game("five-elements", position=position)
    return [game.play(move) for move in moves] == list(moves) and game.over


def prove(position, *, bounded, nodes=30_000):
    """Returns the fewest turns, None if there is no solution, or ... if it cannot tell."""
    board = LevelBoard(read_position(position))
    if board.solved:
        return 0
    proof = ProofSearch(board, 1 << 24, 1 << 30, LowerBound(board) if bounded else None)
    proof.run(nodes, Signal())
    return (len(proof.solution()) or None) if proof.ended else ...


def test_proofs_agree_with_a_search_of_the_plain_model():
    statuses = []
    for seed in range(80):
        position = random_position(Random(seed), (2, 4), hand=2)
        best = plain.fewest_turns(plain.read(position))
        status, moves, _ = Solver(16).solve(job(position))
        statuses.append(status)
        assert (status, len(moves)) == ("unsolvable" if best is None else "optimal", best or 0)
        assert best is None or solves(position, moves)
    assert statuses.count("optimal") > 10


def test_the_bound_never_changes_an_answer_on_random_positions():
    for seed in range(500):
        random = Random(seed)
        position = random_position(random, (3, 5), fill=random.choice([0.25, 0.5]))
        if (answer := prove(position, bounded=False)) is not ...:
            assert prove(position, bounded=True, nodes=10**6) == answer, position


@pytest.mark.parametrize("keeper", [True, False])
@pytest.mark.parametrize("form", GOAL_FORMS)
def test_the_bound_never_changes_an_answer_on_levels_that_take_thought(form, keeper, drafts=3):
    """Climbs towards long solutions without the bound, as most random positions have none."""
    answers = set()
    for seed in range(drafts):
        random = Random(seed)
        draft, longest = (
            LevelDraft.create(4 + keeper, 4, pick_goal(form, random), keeper, random),
            0,
        )
        for _ in range(100):
            trial = draft.varied()
            with contextlib.suppress(PositionError):
                if (answer := prove(str(trial.position), bounded=False, nodes=8000)) is not ...:
                    assert prove(str(trial.position), bounded=True) == answer, str(trial.position)
                    answers.add(answer)
                    if (answer or 0) >= longest and (
                        answer or trial.all_pieces == draft.all_pieces
                    ):
                        draft, longest = trial, answer or 0
    assert None in answers
    assert max(answers - {None}) >= 3


def test_pushes_add_up_soundly_on_open_boards_with_few_pieces(seeds=1500):
    """Where pieces lie far apart and share partners, the bound on pairs is at its tightest."""
    long = 0
    for seed in range(seeds):
        random = Random(seed)
        cells = ["@", *(e + random.choice("112") for e in random.choices("WFEMA", k=4))]
        cells = cells[: random.choice([4, 5])] + ["x"] * 3 + ["."] * 18
        cells = random.sample(cells[:25], 25)
        rows = "/".join("".join(cells[i : i + 5]) for i in range(0, 25, 5))
        goal = "clear:" + "".join(random.sample("WFEMA", 3))
        position = f"{rows} - {goal} {random.choice([0, 1, 2, 3])}"
        with contextlib.suppress(PositionError):
            if (answer := prove(position, bounded=False)) is not ...:
                assert prove(position, bounded=True, nodes=10**6) == answer, position
                long += (answer or 0) >= 5
    assert long > seeds / 50


def met_by(start, end, form):
    """Returns the start, with a goal that the end meets. Walled-in pieces make up the sums."""
    sums = {e: sum(p[1] for p in end.pieces.values() if p[0] == e) for e in "WFEMA"}
    gone = "".join(e for e in sums if not sums[e] and all(p[0] != e for p in end.hand))
    yang, yin = sums["W"] + sums["F"], sums["M"] + sums["A"]
    made = sorted({p[:2] for p in end.pieces.values()} - {p[:2] for p in start.pieces.values()})
    goal, ballast = {
        "clear": (gone and f"clear:{gone}", {}),
        "make": (made and "make:{}{}".format(*made[0]), {}),
        "yin-yang": (form, {"W": max(yang, yin, 1) - yang, "M": max(yang, yin, 1) - yin}),
        "harmony": (form, {e: max(*sums.values(), 1) - sums[e] for e in sums}),
    }[form]
    if not goal or max(ballast.values(), default=0) > 9:
        return None
    extra = [(element, level, 0) for element, level in ballast.items() if level > 0]
    cells = {(start.height + 1 + 2 * i, 0): piece for i, piece in enumerate(extra)}
    height, floor = start.height + 2 * len(extra), start.floor | set(cells)
    pieces = start.pieces | cells
    return plain.write(start._replace(height=height, floor=floor, pieces=pieces, goal=goal))


@pytest.mark.parametrize("form", ["clear", "make", "yin-yang", "harmony"])
def test_no_way_to_finish_is_overlooked(form, seeds=400):
    """Any few moves solve some level, which tries every kind of last turn on `LastMoveFilter`,
    and every way of losing and gaining levels on the quotas of `LowerBound`."""
    solvable = 0
    for seed in range(seeds):
        random = Random(seed)
        start = plain.read(random_position(random, (3, 5), fill=0.5))._replace(goal="make:W9")
        board = LevelBoard(read_position(plain.write(start)))
        for turns in range(1, 7 if start.keeper else 4):
            if board.solved:
                break
            board.play(random.choice(list(board.legal().values())))
            if position := met_by(start, plain.read(str(board.position())), form):
                answer = prove(position, bounded=True, nodes=10**6)
                assert answer is not None and answer <= turns, position
                assert prove(position, bounded=False, nodes=3000) in (answer, ...), position
                solvable += answer > 0
    assert solvable > seeds / 10


@pytest.mark.parametrize(
    ("position", "moves"),
    [
        pytest.param("F1..A1@ - clear:F 0", ("d1c1", "c1b1"), id="a piece in a corner is removed"),
        pytest.param("W2F1@ - clear:W 3", ("pass",) * 6, id="only wear changes"),
        pytest.param("W1F1@ - clear:W 255", ("pass",) * 255, id="the slowest drain"),
        pytest.param("@. - clear 0", (), id="already solved"),
    ],
)
def test_what_sokoban_would_prune_is_solved(position, moves):
    assert Solver(16).solve(job(position))[:2] == ("optimal", moves)


def test_beyond_a_proof_the_beam_still_solves():
    status, moves, info = Solver(2).solve(job(LONG))
    assert status == "solved"
    assert solves(LONG, moves)
    assert 0 < info.depth < len(moves)


@pytest.mark.parametrize("limit", [{"nodes": 10}, {"depth": 3}, {"signal": Signal(hard=0)}])
def test_cut_short_it_claims_nothing_and_still_moves(limit):
    assert Solver(16).solve(job(LONG, **limit))[:2] == ("unknown", ())
    hurried = job(LONG, **limit)
    assert Solver(16).search(hurried).move in hurried.game.legal()


def test_the_store_keeps_within_its_memory():
    board = LevelBoard(read_position(LONG))
    proof = ProofSearch(board, 1 << 20, 1 << 30, None)
    proof.run(10**9, Signal())
    assert proof.full
    assert not proof.exhausted
    assert 1 << 19 < proof.store.bytes_used <= 1 << 20


def test_it_reports_progress_and_stops_from_another_thread():
    reports, stopped, signal = Queue(), threading.Event(), Signal()

    def pause_at_a_solution(info):
        if info.lines:
            reports.put(info)
            stopped.wait()

    watched = job(LONG, signal)._replace(report=pause_at_a_solution, interval=0)
    with ThreadPoolExecutor(1) as thread:
        search = thread.submit(Solver(16).solve, watched)
        try:
            first = reports.get(timeout=60)
        finally:
            signal.stop()
            stopped.set()
    status, moves, info = search.result()
    assert (status, moves, info.nodes) == ("solved", first.lines[0].moves, first.nodes)
    assert Solver(16).solve(job(LONG, nodes=first.nodes + 100)).info.nodes > first.nodes


def test_hints_follow_one_solution_to_its_end():
    solver, hint = Solver(2), job(LONG)
    plan = solver.search(hint).info.lines[0].moves
    while not hint.game.over:
        hint.game.play(solver.search(hint._replace(limit=Limit(nodes=1))).move)
    assert tuple(hint.game.moves) == plan


def test_it_resigns_only_what_is_proved_unsolvable():
    stuck = job("@W1. - clear 3")
    assert Solver(16).search(stuck).move == "resign"
    assert Solver(16).search(stuck._replace(may_resign=False)).move == "pass"


def test_it_chooses_among_the_moves_allowed():
    decision = Solver(16).search(job(".../.A1./@../F1.. - clear:F 0", only=("b3b4", "pass")))
    assert decision.move == "pass"


def test_a_session_solves_hints_and_explains():
    script = (
        "set-ruleset five-elements\nset-position @A1..F1 - clear:F 3\nsolve\ngenmove\ngenmove\n"
    )
    replies = converse(script + "explain\nscore\nresult\n")
    assert replies[2].startswith("= status=optimal moves=b1c1,c1d1")
    assert replies[3:5] == ["= b1c1", "= c1d1"]
    assert "Water 1 on d1 controls Fire 1 on e1" in replies[5]
    assert replies[6:] == ["= turns=2", "= over=true winner=player reason=solved"]
