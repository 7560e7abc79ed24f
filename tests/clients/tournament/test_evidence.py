"""Statistics that must not mislead."""

import random

import pytest

from tests.clients.tournament.helpers import player, turnwire
from turnwire.engine.ratings import Sprt, Tally, estimate

PUPPET = player("Puppet")
FIXED = (PUPPET, PUPPET, "--player", 1, "seed=1", "--player", 2, "seed=2 stamina=6")


@pytest.fixture
def book(tmp_path):
    (tmp_path / "book").write_text("e4\nd4\n")
    return "--openings", tmp_path / "book"


@pytest.mark.parametrize("unit", ["pairs", "games"])
def test_an_sprt_on_the_same_four_games_is_given_up(event, book, unit):
    plan = (*FIXED, *book, "--sprt", "0,100", "--sprt-on", unit)
    output = event.run(*plan)
    standings = event.standings
    assert "undecided" in output and "--random-plies" in output
    assert (standings["distinct"], standings["played"], standings["finished"]) == (4, 28, True)
    tally = Tally.of_pairs([0, 0, 0, 0, 2]) if unit == "pairs" else Tally.of_games(4, 0, 0)
    assert (standings["sprt"]["decision"], standings["sprt"]["llr"]) == (
        None,
        Sprt(0, 100).llr(tally),
    )
    assert "Game " not in event.run(*plan)


def test_without_an_sprt_every_game_is_played_but_repeats_add_nothing(event, book):
    event.run(*FIXED, *book, "--games", 40)
    standings = event.standings
    assert (standings["played"], standings["repeats"], standings["match"]["los"]) == (40, 36, 0.875)
    assert standings["colours"] == {"white": 20, "black": 20}


def test_repeats_by_chance_in_a_small_game_count(event):
    event.run(
        "random",
        "random",
        "--ruleset",
        "go size=2 komi=0.5",
        "--max-plies",
        1,
        "--games",
        200,
        "--seed",
        1,
    )
    standings = event.standings
    assert standings["distinct"] <= 10 and standings["repeats"] == 0
    pairs = Tally.of_pairs(standings["match"]["pairs"])
    assert pairs.games == 200 and standings["match"]["nelo_error95"] == estimate(pairs).nelo_error95


@pytest.mark.parametrize("pairs", ["0,0,0,1,0", "0,0,0,1,1", "0,0,0,0,900"])
def test_superiority_is_never_certain(pairs):
    assert "100.0" not in turnwire("stats", "--pairs", pairs).partition("LOS")[2]
    assert estimate(Tally.of_pairs([0, 0, 0, 1, 0]))[1:3] == (None, 0.75)


@pytest.mark.parametrize("model", ["normalized", "logistic"])
def test_the_games_left_are_those_that_such_tests_take(model):
    test, start, dice, taken = Sprt(0, 30, model), [4, 22, 40, 28, 6], random.Random(1), 0
    for _ in range(150):
        counts = list(start)
        while test.decision(test.llr(Tally.of_pairs(counts))) == "continue":
            for score in dice.choices(range(5), start, k=10):
                counts[score] += 1
            taken += 20
    assert test.games_left(Tally.of_pairs(start)) == pytest.approx(taken / 150, rel=0.25)


def test_a_running_sprt_says_how_long_it_should_take(event, tmp_path):
    plan = ("random", "random", "--ruleset", "go size=3", "--sprt", "0,1", "--seed", 1)
    with event.running(*plan):
        while "more games, or " not in (turnwire("report", event.path) if event.stored else ""):
            assert event.stored < 100_000
