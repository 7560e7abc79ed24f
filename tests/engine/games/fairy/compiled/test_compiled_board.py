"""Our kernels referee the built-in variants as the library would, without asking it."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import pyffish
import pytest

from tests.engine.games.fairy.whole_history import compare_notation, librarys_name, librarys_value
from turnwire.engine.games.fairy.catalogue import NAMES
from turnwire.engine.games.fairy.library import Library
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import TurnwireError

CHASE = "4k4/9/9/9/c8/1R7/9/9/9/3K5 w"


def wander(game, seed, plies):
    """Plays random moves, and returns their SAN."""
    rng, sans = Random(seed), []
    while len(sans) < plies and not game.over:
        sans.append(game.san(move := rng.choice(game.legal())))
        game.play(move)
    return sans


@pytest.fixture
def no_library(monkeypatch):
    monkeypatch.delattr(Library, "call_and_listen")


def test_a_game_of_every_variant_is_the_librarys(no_library):
    for name in sorted(NAMES):
        game, theirs = new_game(f"fairy:{name}"), librarys_name(name)
        start, sans = game.position(), wander(game, name, 120)
        compare_notation(game, theirs, start, sans)
        moves = list(map(game.move_for_programs, game.moves))
        legal, value = librarys_value(theirs, "startpos", moves)
        assert sorted(map(game.move_for_programs, game.legal())) == sorted(legal), name
        assert game.over == (value is not None) or game.outcome().reason == "material", name
        assert new_game(game.name, position=game.position()).position() == game.position()


@pytest.mark.parametrize("name", ["crazyhouse", "manchu", "janggimodern", "shatranj", "makruk"])
@pytest.mark.parametrize("clock", [100, 140, 200])
def test_the_limit_of_moves_is_the_librarys(name, clock):
    fen = new_game(f"fairy:{name}").position().replace(" 0 1", f" {clock} 150")
    assert (
        new_game(f"fairy:{name}", position=fen).over
        == pyffish.is_optional_game_end(name, fen, [])[0]
    )


def test_a_chase_ends_the_game_at_once_and_is_judged_off_the_event_loop(monkeypatch):
    game = new_game("xiangqi", position=CHASE)
    with monkeypatch.context() as patch:
        patch.delattr(Library, "call_and_listen")
        for move in ["b5b6", "a6a5", "b6b5", "a5a6"] * 2:
            assert game.quick and not game.over
            game.play(move)
        assert game.over and not game.quick
    assert game.outcome() == ("black", "repetition")
    game.undo()
    assert game.quick and not game.over


def test_a_copy_has_its_own_repetitions(no_library):
    game, cycle = new_game("crazyhouse"), ["g1f3", "g8f6", "f3g1", "f6g8"]
    for move in cycle:
        game.play(move)
    twin = game.copy()
    for move in cycle:
        twin.play(move)
    assert twin.over and not game.over
    for move in cycle[:3]:
        game.play(move)
        assert not game.over


def test_variants_on_several_threads_do_not_disturb_each_other(no_library):
    def play(name):
        return wander(new_game(name), 1, 300)

    names = ["crazyhouse", "shogi", "janggi", "makruk", "duck", "atomic"] * 2
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(play, names)) == list(map(play, names))


@pytest.mark.parametrize(
    ("ruleset", "typed", "written"),
    [
        (
            "crazyhouse",
            "4k3/8/8/8/8/8/8/Q~3K3/pNP w - - 0 9",
            "4k3/8/8/8/8/8/8/Q~3K3[NPp] w - - 0 9",
        ),
        ("loop", "4k3/8/8/8/8/8/8/Q~3K3 b", "4k3/8/8/8/8/8/8/Q3K3[] b - - 0 1"),
        ("minishogi", "k4/5/5/5/+B3K[-] w 3 7", "k4/5/5/5/+B3K[] w - - 3 7"),
        ("xiangqi", "3k5/9/9/9/9/9/9/9/9/1HE1K4 w", "3k5/9/9/9/9/9/9/9/9/1NB1K4 w - - 0 1"),
        ("makruk", "4k3/8/8/8/8/8/8/R2K4 b - 32 7 50", "4k3/8/8/8/8/8/8/R2K4 b - 32 7 50"),
        ("atomic", "4k3/8/8/3pP3/8/8/8/4K3 w - d6", "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1"),
        ("atomic", "4k3/8/8/3p4/8/8/8/4K3 w - d6", "4k3/8/8/3p4/8/8/8/4K3 w - - 0 1"),
    ],
)
def test_a_fen_is_read_in_each_of_its_forms(no_library, ruleset, typed, written):
    assert new_game(ruleset, position=typed).position() == written


@pytest.mark.parametrize(
    ("ruleset", "fen", "cause"),
    [
        ("crazyhouse", "4k3/8/8/8/8/8/4K3 w", "7 ranks, not 8"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/3XK3 w", "X is no piece"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/3KK3 w", "White has 2 kings, not 1"),
        ("crazyhouse", "8/8/8/8/8/8/8/3kK3 w", "not to move is in check"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/4K3 w K", "no rook"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/4K3 w - e9", "no square for en passant"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/4K3 w - - 0 1 2", "not what follows"),
        ("crazyhouse", f"4k3/8/8/8/8/8/8/4K3[{'P' * 300}] w", "more than 250 pieces"),
        ("makruk", "4k3/8/8/8/8/8/8/4K3[P] w", "no pieces in hand"),
    ],
)
def test_a_bad_fen_is_refused_with_its_cause(no_library, ruleset, fen, cause):
    with pytest.raises(TurnwireError, match=f"bad FEN: .*{cause}"):
        new_game(ruleset, position=fen)
