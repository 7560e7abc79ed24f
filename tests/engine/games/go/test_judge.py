"""The verdicts of Go's judge on shapes whose life or death is known."""

from random import Random

import pytest

from tests.engine.games.go.test_go import FINISHED
from tests.engine.games.searching import played, search
from turnwire.engine.games.go.judge.benson import unconditional
from turnwire.engine.games.goban.game import COLOURS
from turnwire.engine.rules.families import score_text
from turnwire.engine.support.signal import Signal

# Each shape lies in the top left corner, and rows are parted by spaces. Black walls it in.
# `O` is a white stone that lives, `o` one that is dead, and `?` one whose life depends on who
# moves first. `X` and `x` are Black's living and dead stones.
SHAPES = {
    "one eye": ".o oo",
    "two points": "..o ooo",
    "straight three": "...? ????",
    "straight three, killed": ".X.o oooo",
    "bent three": "..? .?? ??",
    "bent three, killed": "X.o .oo oo",
    "square four": "..o ..o ooo",
    "square four on the side": "Xo..o Xo..o Xoooo",
    "square four in the centre": "XXXXX Xoooo Xo..o Xo..o Xoooo",
    "straight four": "....O OOOOO",
    "bent four on the side": "XO...O XO.OOO XOOO",
    "pyramid four": "X?...? X??.?? XX???",
    "pyramid four, killed": "Xo.X.o Xoo.oo XXooo",
    "bulky five": "...? ..?? ???",
    "bulky five, killed": ".X.o ..oo ooo",
    "bulky five, almost filled": "XX.o XXoo ooo",
    "crossed five, killed": "XXooo Xoo.oo Xo.X.o Xoo.oo XXooo",
    "rabbity six": "X?..?? X?...? X??.?? XX???",
    "rabbity six, killed": "Xo..oo Xo.X.o Xoo.oo XXooo",
    "rectangular six on the side": "XO...O XO...O XOOOOO",
    "rectangular six in the corner": "...? ...? ????",
    "two eyes": ".O.O OOOO",
    "a false eye": ".o.o oooX",
    "two false eyes": "Xo.ooo.o XXoooooX",
    "one big eye": "....O ....O ....O OOOOO",
    "a dead stone in an eye": "x.O.O OOOOO",
    "seki without eyes": ".XXX.O OOOOOO",
    "seki with an eye each": ".X.O.O XXOOOO OOOX",
    "seki with an eye each and two shared liberties": ".XO.O XXOOO ..OX OOOX",
    "seki of two lone stones": ".XO.O X.OOO OOOX",
    "seki with a stone to capture for an eye": ".X.O.xO XXOOOOO OOOX",
    "an eye against no eye": "xx.O.O xxOOOO OOOX",
    "five on the second line": "X.....X XoooooX",
    "seven on the second line": "X.......X X???????X",
    "eight on the second line": "X........X XOOOOOOOOX",
}
SEKI = [name for name in SHAPES if name.startswith("seki")]
SIZE = 11
FAR_SIDE = ["X" * SIZE, "O" * SIZE, "." * SIZE, "." * SIZE]
"""The bottom rows. White's territory there keeps Black's from being the whole board."""


def board(shape):
    """Returns the letters by row and column: the shape, Black's area, and the far side."""
    rows = shape.split()
    drawn = {(down, across): x for down, row in enumerate(rows) for across, x in enumerate(row)}
    steps = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1)]
    wall = {(down + d, across + a): "X" for down, across in drawn for d, a in steps}
    edge = {(down, 0): "X" for down in range(len(rows), SIZE - len(FAR_SIDE))}
    far = enumerate(FAR_SIDE, SIZE - len(FAR_SIDE))
    letters = wall | edge | {(down, a): x for down, row in far for a, x in enumerate(row)} | drawn
    return {
        place: x
        for place, x in letters.items()
        if x != "." and 0 <= min(place) <= max(place) < SIZE
    }


def turned(letters, way):
    """Applies one of the 16 ways to reflect a board and to exchange its colours."""

    def move(down, across):
        down, across = (
            SIZE - 1 - down if way & 1 else down,
            SIZE - 1 - across if way & 2 else across,
        )
        return (across, down) if way & 4 else (down, across)

    return {move(*place): x for place, x in letters.items()}, bool(way & 8)


def game_of(letters, swapped=False, options=""):
    black, white = "OX" if swapped else "XO"
    stones = {place: black if x in "Xx" else white for place, x in letters.items()}
    rows = ("".join(stones.get((d, a), ".") for a in range(SIZE)) for d in range(SIZE))
    return played(f"go size={SIZE} {options}", position=f"{'/'.join(rows)} b")


def judged(letters, swapped=False):
    """Returns the letters that the judge would give the stones."""
    game = game_of(letters, swapped)
    judgement, verdicts = game.judgement(), {}
    for place, letter in letters.items():
        point, alive = game.grid.point(*place), "X" if letter in "Xx" else "O"
        dead = alive.lower() if point in judgement.dead else alive
        verdicts[place] = "?" if point in judgement.doubtful else dead
    return verdicts


@pytest.mark.parametrize("name", SHAPES)
def test_a_known_shape_in_any_corner_and_colour(name):
    letters, swapped = turned(board(SHAPES[name]), Random(name).randrange(16))
    assert judged(letters, swapped) == letters


@pytest.mark.parametrize("name", SHAPES)
def test_far_stones_do_not_change_a_verdict(name):
    rng, near = Random(name), board(SHAPES[name])
    for _ in range(2):
        far = {(rng.choice([SIZE - 2, SIZE - 1]), rng.randrange(SIZE)): "O" for _ in range(3)}
        assert judged(near | far).items() >= near.items()


@pytest.mark.parametrize("name", SEKI)
def test_both_sides_of_a_seki_are_named(name):
    game = game_of(board(SHAPES[name]))
    seki, stones = {cell for group in game.groups("seki") for cell in group}, game.stones()
    assert "B11" in seki.intersection(stones["black"])
    assert seki.intersection(stones["white"]) == {v for v in stones["white"] if int(v[1:]) > 3}


def test_bent_four_in_the_corner_is_guessed_dead_since_it_depends_on_ko_threats():
    letters = board("XXX.o .oooo oo")
    assert game_of(letters).groups("dead") == [["E11", "B10", "C10", "D10", "E10", "A9", "B9"]]
    assert judged(letters) == {place: x.replace("o", "?") for place, x in letters.items()}


@pytest.mark.parametrize("far", ["C2 F3", "D2 G3", "B1 H2", "E1", ""])
def test_a_corner_with_one_square_eye_is_dead_wherever_the_far_stones_are(far):
    black = ["D9", "D8", "D7", "D6", "C6", "B6", "A6", *(f"{x}5" for x in "ABCDEFGHJ")]
    white = ["C9", "C8", "C7", "B7", "A7", *(f"{x}4" for x in "ABCDEFGHJ"), *far.split()]
    position = played("go size=9").arrange({"black": black, "white": white}, "black")
    game = played("go size=9 komi=7.5", "pass pass", position)
    assert game.groups("dead") == [["C9", "C8", "A7", "B7", "C7"]]
    assert (score_text(game.score()), game.doubtful()) == ("B+1.5", [])


@pytest.mark.parametrize("size", [9, 13, 19])
def test_stray_stones_in_wide_territory_are_dead(size):
    """In the widest territory the stones have room to live, and so are doubtful too."""
    rng, grid = Random(size), played(f"go size={size}").grid
    walls = {grid.point(down, size // 2 - n): "XO"[n] for down in range(size) for n in (0, 1)}
    for _ in range(3):
        strays = {
            grid.point(rng.randrange(size), rng.randrange(size // 2 + 1, size)): "O",
            grid.point(rng.randrange(size), rng.randrange(size // 2 - 1)): "X",
        }
        judgement = played(
            f"go size={size}", position=f"{grid.write(walls | strays)} b"
        ).judgement()
        assert judgement.dead == strays.keys()
        assert judgement.doubtful <= (set() if size == 9 else strays.keys())


def test_an_open_border_is_no_doubt():
    game = played("go size=9", "pass pass", "3X1O3/" * 8 + "9 b")
    assert (game.groups("dead"), game.doubtful()) == ([], [])
    assert game.score() == {"black": 8, "white": 15.5}


@pytest.mark.parametrize(
    ("size", "moves"), [(9, "E5 C3"), (9, "E5 C3 G3 C7 G7"), (19, "D4 Q16 Q4 D16 C17 R3")]
)
def test_a_game_passed_out_at_once_has_no_stone_that_is_surely_dead(size, moves):
    judgement = played(f"go size={size}", f"{moves} pass pass").judgement()
    assert judgement.dead <= judgement.doubtful


@pytest.mark.parametrize(
    ("rows", "held"),
    [
        ("X1O1O2/OOOOO2/7", "A7 B7 C7 D7 E7 A6 B6 C6 D6 E6"),
        ("4O2/OOOOO2/7", ""),
        ("1O1O3/OOOX3/XXXX3", ""),
    ],
    ids=["two eyes", "straight four", "a false eye"],
)
def test_unconditional_life(rows, held):
    game = played("go size=7", position=f"{rows}/7/7/7/7 b")
    assert set(game.cells(unconditional(game.state, game.grid))) == set(held.split())


def test_a_group_may_live_with_two_false_eyes():
    game = played("go size=7", position="1OOOOOO/OXXXXXO/OX1X1XO/OXXXXXO/OXXXXXO/OXXXXXO/OOOOOO1 b")
    assert (len(game.groups("alive")), game.judgement().doubtful) == (3, set())


@pytest.mark.parametrize("seed", range(3))
def test_any_verdict_depends_on_the_stones_alone_and_turns_with_the_board(seed):
    rng, game = Random(seed), played(f"go size={SIZE}")
    for _ in range(130):
        game.play(rng.choice(game.legal()[:-1]))
    letters = {game.grid.place(p): " XO"[c] for p, c in game.state.colours().items()}
    assert game_of(letters).judgement() == game.judgement()
    way = rng.randrange(1, 16)
    assert judged(*turned(letters, way)) == turned(judged(letters), way)[0]


def test_a_judgement_that_is_stopped_is_not_kept():
    game = game_of(board(SHAPES["square four"]))
    assert game.judgement(Signal(hard=0)) is None
    assert game.groups("dead")


# The built-in engine, where stones are dead or in doubt.


def played_out(game, thinkers, **given):
    """Plays the game on, with a pass for each player that is not searching."""
    while not game.over:
        assert len(game.history) < 3 * SIZE**2
        thinks = game.turn in thinkers
        game.play(search(game, nodes=300, may_resign=False, **given).move if thinks else "pass")
    return game


@pytest.mark.parametrize(("player", "dead"), [("black", 1), ("white", 0)])
def test_the_engine_settles_a_doubt_before_it_passes(player, dead):
    game = game_of(board(SHAPES["straight three"]), options="komi=50.5").facing("black")
    game.play("pass", game.opponent(player))
    assert game.doubtful()
    assert search(game, nodes=1000, may_resign=False).move == "B11"
    game.play("B11")
    assert (len(game.groups("dead")), game.doubtful()) == (dead, [])


@pytest.mark.parametrize("rules", ["chinese", "japanese"])
@pytest.mark.parametrize(
    "name", ["square four", "bulky five", "a false eye", "an eye against no eye"]
)
def test_in_a_cleanup_the_engine_captures_what_it_can(name, rules):
    letters = board(SHAPES[name])
    player = "white" if "x" in SHAPES[name] else "black"
    game = played_out(
        game_of(letters, options=f"rules={rules}").facing(player), [player], cleanup=True
    )
    left = {game.grid.place(p) for p, c in game.state.colours().items() if c != COLOURS[player]}
    assert left == {p for p, x in letters.items() if x == ("X" if player == "white" else "O")}


@pytest.mark.parametrize("name", ["straight three", "seki without eyes", "seki of two lone stones"])
def test_a_cleanup_by_both_sides_ends_with_a_plain_position(name):
    game = game_of(board(SHAPES[name]), options="komi=50.5 rules=japanese")
    seki = game.groups("seki")
    played_out(game, game.players, cleanup=True)
    assert (game.groups("dead"), game.judgement().doubtful) == ([], set())
    assert game.groups("seki") == seki


@pytest.mark.parametrize("seconds", [0.01, 1])
def test_the_engine_still_counts_when_it_has_little_time(seconds):
    game = played("go size=9 komi=0.5", "pass", FINISHED.replace(" b", " w"))
    assert search(game, signal=Signal(seconds, 600), nodes=50).move == "pass"
