import contextlib
import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.games.five_elements import plain
from tests.engine.games.five_elements.positions import random_position
from tests.support import cases
from turnwire.engine import Outcome, TurnwireError, new_game
from turnwire.engine.support.signal import Signal


def puzzle(position):
    return new_game("five-elements", position=position)


def test_the_plain_model_agrees_with_the_cases():
    for case in cases("five-elements"):
        moves = plain.successors(plain.read(case["position"]))
        assert sorted(moves) == case["legal"]
        for move in case["after"].keys() & moves.keys():
            assert plain.write(moves[move]) == case["after"][move]


@pytest.mark.parametrize(("sides", "games"), [((1, 7), 150), ((8, 16), 5)])
def test_the_kernel_agrees_with_the_plain_model(sides, games):
    for seed in range(games):
        random = Random(seed)
        game = puzzle(random_position(random, sides, hand=3 if games > 5 else 1))
        state = plain.read(game.position())
        for _ in range(4):
            moves = plain.successors(state)
            assert sorted(game.legal()) == sorted(moves), game.position()
            assert game.over == plain.is_solved(state)
            for move, after in moves.items():
                game.play(move)
                assert game.position() == plain.write(after), (plain.write(state), move)
                game.undo()
            if game.over:
                break
            state = moves[game.play(random.choice(sorted(moves)))]


def test_the_steps_of_a_move_add_up_to_its_result():
    rules = set()
    for seed in range(200):
        random = Random(seed)
        game = puzzle(random_position(random, (3, 5), fill=0.7))
        while not game.over and len(game.history) < 4:
            before = game.view()["extra"]
            board = {cell: (n, before["wear"].get(cell, 0)) for cell, n in before["levels"].items()}
            game.play(random.choice(game.legal()))
            for step in json.loads(json.dumps(game.explain())):
                rules.add(step["rule"])
                assert step["text"].endswith(".")
                for piece in step["removed"]:
                    assert board.pop(piece["cell"]) == (piece["level"], piece["wear"])
                board |= {p["cell"]: (p["level"], p["wear"]) for p in step["made"] + step["worn"]}
            after = game.view()["extra"]
            assert board == {c: (n, after["wear"].get(c, 0)) for c, n in after["levels"].items()}
            assert step["position"] == game.position()
    assert rules == {"push", "place", "wait", "control", "increase", "generate", "drain"}


def test_a_chain_is_told_in_order_and_with_its_reasons():
    game = puzzle("..A1../.W1.F1./..W1F1. W1 make:A9 0")
    game.play("W1@c2")
    assert [step["text"] for step in game.explain()] == [
        "Wood 1 is placed on c2.",
        "Three of Wood 1 in an L (b2, c2, c1) become Fire 1 on c2.",
        "Water 1 on c3 controls Fire 1 on c2: it vanishes.",
    ]
    game = puzzle("M5.. F3 clear 0")
    game.play("F3@b1")
    assert game.explain()[1]["links"] == [{"origin": "b1", "targets": ["a1"], "falls": "origin"}]
    assert "5 is too much" in game.explain()[1]["text"]


@pytest.mark.parametrize(
    ("position", "typed", "spelt"),
    [
        ("xW1x/W1.W1 W1 clear 0", "W1@b1", "W1@b1+a1c1"),
        ("xW1x/W1.W1 W1 clear 0", "w1@B1+c1b2", "W1@b1+b2c1"),
        ("W1.W1 W1 clear 0", "W1@b1+a1c1", "W1@b1"),
        ("@W1. - clear 0", "B1C1", "b1c1"),
        ("@W1. - clear 0", "PASS", "pass"),
    ],
)
def test_a_move_is_recorded_as_legal_spells_it(position, typed, spelt):
    assert puzzle(position).play(typed) == spelt


@pytest.mark.parametrize(
    ("position", "move", "why"),
    [
        ("@W1. - clear 0", "a1b1", "no piece on a1"),
        ("@W1. - clear 0", "b1a1", "cannot walk"),
        ("@W1.. - clear 0", "b1d1", "one cell"),
        ("@W1x - clear 0", "b1c1", "c1 is not empty floor"),
        ("@W1. - clear 0", "W1@c1", "holds no Wood 1"),
        (".W1. W1 clear 0", "b1c1", "no keeper"),
        (".W1. W1 clear 0", "W1@z9", "z9 is not empty floor"),
        (".W1. W1 clear 0", "W1@a1+b1c1", "no triple"),
        ("xM1x/W1.W1 W1 clear 0", "W1@b1+a1c1", "no triple"),
        (".W1. W1 clear 0", "up", "written like"),
        ("@. - clear 0", "pass", "solved"),
    ],
)
def test_a_refused_move_names_its_rule(position, move, why):
    game = puzzle(position)
    with pytest.raises(TurnwireError, match=why) as refusal:
        game.play(move)
    assert (refusal.value.code, game.position()) == ("illegal-move", position)


@pytest.mark.parametrize(
    ("position", "why"),
    [
        ("@A1F1. - clear 3", "not settled: b1, c1 would react"),
        ("W1W1/W1@ - clear 3", "a2, b2, a1 would react"),
        ("@W1''' - clear 3", "cell b1: the wear is 3"),
        ("@W1' - clear 0", "DRAIN 0 allows none"),
        ("@W0 - clear 3", "cell b1"),
        ("@W10 - clear 3", "cell b1"),
        ("@./.@ - clear 3", "cell b1: a second keeper"),
        ("@../.. - clear 3", "cell c1"),
        ("@. W1 clear 3", "not both"),
        (".. W1' clear 3", "the hand must be"),
        (".. " + "W1" * 256 + " clear 3", "at most 255"),
        ("." * 17 + " - clear 3", "16 cells"),
        ("./" * 16 + ". - clear 3", "16 rows"),
        ("@. - only:WF 3", "the goal must be"),
        ("@. - clear -1", "DRAIN must be"),
        ("@. - clear", "four fields"),
    ],
    ids=lambda text: text[:30],
)
def test_a_refused_position_names_its_fault(position, why):
    with pytest.raises(TurnwireError, match=why) as refusal:
        puzzle(position)
    assert refusal.value.code == "bad-position"


def test_a_position_is_printed_in_its_one_form():
    assert puzzle("#w1’. f1A2f1 CLEAR:fw 3").position() == "xW1'. A2F1F1 clear:FW 3"


def test_the_largest_positions_fit():
    hand = "".join(f"{element}{level}" for element in "WFEMA" for level in range(1, 10))
    assert puzzle("/".join(["." * 16] * 16) + f" {hand} clear 255").perft(1, Signal()) == 11521
    rows = ["W1W2" * 8, "W2W1" * 8] * 8
    full = puzzle("/".join(rows).replace("W1", "W1" + "'" * 254) + " F1 clear 255")
    assert full.legal() == ["pass"]


def test_the_score_is_the_turns_taken_and_a_copy_is_independent():
    game = puzzle("@A1..F1 - clear:F 3")
    game.play("b1c1")
    twin = game.copy()
    twin.play("c1d1")
    assert (game.outcome(), game.score()) == (None, {"turns": 1})
    assert (twin.outcome(), twin.score()) == (Outcome("player", "solved"), {"turns": 2})
    assert twin.legal() == []


def test_each_gesture_is_told_from_the_others():
    game = puzzle("xW1x/W1.W1 W1W2 clear 0")
    gestures = game.view()["gestures"]
    assert [gesture.pop("move") for gesture in gestures] == game.legal()
    assert len({json.dumps(gesture) for gesture in gestures}) == len(gestures)


@settings(max_examples=300)
@given(st.integers(0, 10**6), st.integers(0, 200), st.text("WFa019'.x#@/- :ßİ²\0", max_size=3))
def test_a_damaged_position_is_refused_or_plays(seed, at, damage):
    random = Random(seed)
    text = random_position(random, (1, 4))
    at %= len(text)
    try:
        game = puzzle(text[:at] + damage + text[at + seed % 2 :])
    except TurnwireError:
        return
    assert puzzle(game.position()).legal() == game.legal()
    assert game.perft(2, Signal()) == sum(
        len(plain.successors(child))
        for child in plain.successors(plain.read(game.position())).values()
    )
    with contextlib.suppress(TurnwireError):
        game.play(random.choice([*game.legal(), ""])[: at % 12] + damage)
