import pytest

from tests.engine.games.searching import played
from tests.support import cases
from turnwire.engine.support.signal import Signal
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.values import Outcome

ROW = "5/5/w3e/5/WCEMG b"
KO = "1Gg2/G1Gg1/1Gg2/5/5 w"


def belife(position=None, moves="", options="size=5"):
    return played(f"belife {options}", moves, position)


@pytest.mark.parametrize("case", cases("belife"), ids=lambda case: case["about"])
def test_case(case):
    game = belife(moves=" ".join(case["moves"]), options=f"size={case['size']}")
    assert sorted(game.legal()) == case["legal"]
    assert [game.perft(n + 1, Signal()) for n in range(len(case["perft"]))] == case["perft"]
    assert list(game.score().values()) == case["score"]
    assert sorted(game.enterprises()) == case["enterprises"]
    again = belife(game.position(), options=f"size={case['size']}")
    assert (again.score(), again.enterprises(), again.over) == (
        game.score(),
        game.enterprises(),
        game.over,
    )


@pytest.mark.parametrize(
    ("position", "move", "rule"),
    [
        (ROW, "W@a1", "occupied"),
        (ROW, "a1a3", "occupied"),
        (ROW, "a3a4", "no piece"),
        (ROW, "c1c2", "Equipment never"),
        (ROW, "a1b2", "row or column"),
        (ROW, "e1e2", "diagonal"),
        (ROW, "a1a4", "connected"),
        (ROW, "b1c1", "only swaps"),
        (ROW, "b1b2", "only swaps"),
        (ROW, "H@e3", "free Worker or Manager"),
        (ROW, "H@a3", "complete an enterprise"),
        (ROW, "W@f1", "not on the board"),
        (ROW, "X@a2", "is written"),
        ("5/5/5/5/W4 b", "a1a2", "only a member"),
        ("5/5/5/g4/1g3 b", "W@a1", "suicide"),
    ],
)
def test_an_illegal_move_names_its_rule(position, move, rule):
    with pytest.raises(TurnwireError, match=rule) as refusal:
        belife(position).play(move)
    assert refusal.value.code == "illegal-move"


def test_a_position_carries_the_ko():
    game = belife(KO, "W@b4")
    for same in (game, belife(game.position())):
        with pytest.raises(TurnwireError, match="ko"):
            same.play("M@c4")
        assert same.legal() == game.legal()


def test_a_position_keeps_an_enterprise_that_would_not_form_by_itself():
    line = "5/5/5/W4/WCEMG b plies=9 enterprises=a1-b1-c1-d1-e1"
    assert belife(line).position() == line
    assert belife("5/5/5/W4/WCEMG b").enterprises() == [["a2", "b1", "c1", "d1", "e1"]]


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ("6/6/6/6/6/6 b", "size is 5"),
        ("5/5/5/5/WCEMG b enterprises=a1-b1-c1-d1", "no enterprise"),
        ("5/5/5/5/WCEMg b enterprises=a1-b1-c1-d1-e1", "no enterprise"),
        ("G4/5/5/5/WCEM1 b enterprises=a1-b1-c1-d1-a5", "no enterprise"),
        (f"{ROW} enterprises=a1-b1-c1-d1-e1,a1-b1-c1-d1-e1", "no enterprise"),
        (f"{ROW} ko=W@c3", "would capture"),
        (f"{ROW} plies=-1", "plies must be"),
        ("5/5/5/g4/Wg3 b", "no liberty"),
    ],
)
def test_a_bad_position_names_its_cause(position, cause):
    with pytest.raises(TurnwireError, match=cause) as refusal:
        belife(position)
    assert refusal.value.code == "bad-position"


def test_komi_and_the_end():
    assert belife(moves="pass pass").outcome() == Outcome(None, "score")
    game = belife(moves="W@a1 W@e5 C@c3", options="size=5 komi=0.5 max-plies=3")
    assert (game.outcome(), game.legal()) == (Outcome("white", "score"), [])
    with pytest.raises(TurnwireError, match="over"):
        game.play("pass")


def test_the_view_shows_enterprises_and_the_parts_of_the_score():
    view = belife("5/5/5/2e2/WCEMG b captures=0,2").view()
    assert [m["cell"] for m in view["marks"] if m["type"] == "highlight"] == [
        "a1",
        "b1",
        "c1",
        "d1",
        "e1",
    ]
    assert [link["cells"] for link in view["links"]] == [
        ["a1", "b1"],
        ["b1", "c1"],
        ["c1", "d1"],
        ["d1", "e1"],
    ]
    assert view["extra"]["score"]["black"] == {
        "enclosed": 0,
        "enterprises": 1,
        "captured": 2,
        "komi": 0,
        "total": 1,
    }
    assert view["notes"]["Black"] == "0 enclosed + 3 × 1 enterprises − 2 captured = 1"
    assert {"move": "b1a1", "origin": "b1", "target": "a1", "label": "swap"} in view["gestures"]
