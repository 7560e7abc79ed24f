"""Pairings, rankings and the SPRT."""

import math
import random
from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.clients.tournament.helpers import player
from turnwire.clients.reports.lines import match_lines
from turnwire.clients.tournament.pairing import format_of
from turnwire.clients.tournament.plan import Plan, Player
from turnwire.clients.tournament.results import Fixture, Result
from turnwire.clients.tournament.running.summary import standings_event
from turnwire.clients.tournament.standings import Standings
from turnwire.engine.ratings import Sprt


def standings_of(count, **terms):
    return Standings(Plan("chess", tuple(Player(f"p{n}", "random") for n in range(count)), **terms))


def result_of(fixture, seat, reason="checkmate"):
    """The game won by a seat, or by None."""
    colours = dict(zip(fixture.seats, ("white", "black"), strict=True))
    return Result(0, fixture, {c: f"p{s}" for s, c in colours.items()}, colours.get(seat), reason)


def play_out(standings, winner, played=()):
    schedule, played = format_of(standings), list(played)
    while not schedule.finished:
        standings.pairings += schedule.draw()
        due = [fixture for fixture in schedule.fixtures() if fixture not in played]
        assert due
        for fixture in due:
            standings.add(result_of(fixture, winner(fixture.seats)))
        played += due
    assert len(played) == schedule.planned
    return played


def by_chance(seed):
    source = random.Random(seed)
    return lambda seats: source.choice([*seats, None])


def ranking(standings):
    return [row["name"] for row in standings_event(format_of(standings))["table"]]


@given(st.integers(2, 11), st.integers(1, 4))
def test_a_round_robin_pairs_everyone_with_balanced_colours(count, games):
    played = play_out(standings_of(count, games=games), min)
    met = Counter(tuple(sorted(fixture.seats)) for fixture in played)
    assert met == dict.fromkeys(combinations(range(count), 2), games)
    whites = Counter(fixture.seats[0] for fixture in played)
    assert all(abs(2 * whites[seat] - games * (count - 1)) <= 1 for seat in range(count))


def test_a_gauntlet_is_the_first_against_the_rest():
    standings = standings_of(4, format="gauntlet")
    played = play_out(standings, lambda seats: 3 if 3 in seats else 0)
    assert Counter(max(f.seats) for f in played if 0 in f.seats) == {1: 2, 2: 2, 3: 2}
    assert len(played) == 6 and ranking(standings)[:2] == ["p3", "p0"]


@given(st.integers(4, 17), st.integers())
def test_a_swiss_repeats_neither_a_pairing_nor_a_bye(count, seed):
    rounds = (count - 1).bit_length()
    standings = standings_of(count, format="swiss", rounds=rounds, games=1)
    play_out(standings, by_chance(seed))
    assert max(Counter(frozenset(p.seats) for p in standings.pairings).values()) == 1
    for number in range(1, rounds + 1):
        seated = [seat for p in standings.pairings if p.round == number for seat in p.seats]
        assert sorted(seated) == list(range(count))


def test_a_swiss_brings_the_leaders_together():
    standings = standings_of(8, format="swiss", rounds=3)
    last_round = [f for f in play_out(standings, min) if f.round == 3]
    assert set(last_round[0].seats) == {0, 1}
    assert ranking(standings)[0] == "p0"


@pytest.mark.parametrize("count", [31, 32])
@pytest.mark.parametrize("seed", range(3))
def test_a_long_swiss_has_no_needless_rematch(count, seed):
    standings = standings_of(count, format="swiss", rounds=20, games=1)
    play_out(standings, by_chance(seed) if seed else min)
    assert max(Counter(frozenset(p.seats) for p in standings.pairings).values()) == 1


@given(st.integers(2, 8), st.integers())
def test_each_round_of_a_swiss_has_the_fewest_rematches_possible(count, seed):
    def fewest(seats):
        pairs = [frozenset((seats[0], other)) for other in seats[1:]]
        totals = ((p in met) + fewest([s for s in seats if s not in p]) for p in pairs)
        return min(totals, default=0)

    standings, met = standings_of(count, format="swiss", rounds=count + 1, games=1), set()
    play_out(standings, by_chance(seed))
    for number in range(1, count + 2):
        drawn = (p.seats for p in standings.pairings if p.round == number)
        pairs = {frozenset(seats) for seats in drawn if len(seats) == 2}
        assert len(pairs & met) == fewest([seat for pair in pairs for seat in pair])
        met |= pairs


def test_a_swiss_with_more_rounds_than_opponents_ends():
    assert len(play_out(standings_of(14, format="swiss", rounds=16, games=1), by_chance(1))) == 112


@given(st.integers(2, 13), st.integers(1, 3), st.integers())
def test_a_knockout_ends_with_one_champion(count, games, seed):
    standings = standings_of(count, format="knockout", games=games)
    played = play_out(standings, by_chance(seed))
    assert len({fixture[:2] for fixture in played}) == count - 1
    assert [row["rank"] for row in standings_event(format_of(standings))["table"]][:2] == [1, 2]


def test_endless_draws_go_to_the_higher_seed_after_two_more_pairs():
    standings = standings_of(4, format="knockout")
    assert len(play_out(standings, lambda seats: None)) == 3 * 6
    assert [pairing.seats for pairing in standings.pairings] == [(0, 3), (1, 2), (0, 1)]
    assert ranking(standings)[:2] == ["p0", "p1"]


@pytest.mark.parametrize(("form", "rounds", "total"), [("swiss", 2, 16), ("knockout", None, 8)])
def test_added_games_leave_the_draw_as_it_was(form, rounds, total):
    standings = standings_of(4, format=form, rounds=rounds)
    played = play_out(standings, min)
    drawn = list(standings.pairings)
    standings.plan = replace(standings.plan, games=4)
    assert len(play_out(standings, min, played)) == total
    assert standings.pairings == drawn


def duel(standings, winners):
    for seat in winners:
        leg = standings.played
        standings.add(result_of(Fixture(1, 1, leg, (leg % 2, 1 - leg % 2)), seat))
        standings.decide()
    return standings_event(format_of(standings))


@pytest.mark.parametrize("model", ["logistic", "normalized"])
@pytest.mark.parametrize("unit", ["games", "pairs"])
def test_a_sweep_is_h1_and_late_losses_do_not_undo_it(model, unit):
    standings = standings_of(2, games=1000, sprt=Sprt(0, 35, model), sprt_on=unit)
    while not standings.verdict:
        decided = duel(standings, [0])
    assert decided["sprt"]["decision"] == "H1" and math.isfinite(decided["sprt"]["llr"])
    assert standings.played <= 100
    later = duel(standings, [1] * 4)
    assert standings.llr() < decided["sprt"]["llr_bounds"][1]
    assert later["sprt"] == decided["sprt"] and later["finished"]
    assert f"{model} Elo 0 to 35" in match_lines(later, "p0")[-1]


def test_pairs_are_matched_out_of_order_and_a_void_game_voids_its_pair():
    standings = standings_of(2, games=6)
    for leg, seat, reason in [(2, 0, "x"), (0, 0, "x"), (4, None, "refused"), (3, None, "x")]:
        standings.add(result_of(Fixture(1, 1, leg, (leg % 2, 1 - leg % 2)), seat, reason))
    for leg in (1, 5):
        standings.add(result_of(Fixture(1, 1, leg, (1, 0)), 1))
    match = standings_event(format_of(standings))["match"]
    assert (match["pairs"], match["wdl"], match["on"]) == ([0, 0, 1, 1, 0], [2, 1, 2], "games")


def test_an_sprt_stops_the_match_for_good(event):
    plan = ("random", player("resigns"), "--sprt", "0,35", "--model", "logistic")
    assert "logistic Elo 0 to 35: H1 accepted" in event.run(*plan, "--concurrency", 4)
    played = event.stored
    assert played < 100
    event.run(*plan)
    assert event.stored == played
