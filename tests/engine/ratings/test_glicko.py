import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnwire.engine.ratings.glicko import PERIODS_A_DAY, Glicko, bounds_around

players = st.builds(Glicko, st.floats(400, 4000), st.floats(20, 350), st.floats(0.01, 0.3))


def test_glickmans_worked_example():
    """The paper rounds as it goes, and so has 1464.06."""
    games = [(Glicko(1400, 30), 1), (Glicko(1550, 100), 0), (Glicko(1700, 300), 0)]
    rating, deviation, volatility = Glicko(1500, 200).rested(1).after(games)
    assert (rating, deviation) == pytest.approx((1464.06, 151.52), abs=0.01)
    assert volatility == pytest.approx(0.05999, abs=1e-5)


def test_a_rating_grows_unsure_with_time():
    assert not Glicko(1500, 60).rested(360 * PERIODS_A_DAY).provisional
    assert Glicko(1500, 60).rested(370 * PERIODS_A_DAY).provisional
    assert Glicko(1500, 60).rested(10_000) == Glicko()


@given(players, players)
def test_a_win_never_costs_and_a_loss_never_pays(one, other):
    assert one.after([(other, 0)]).rating <= one.rating <= one.after([(other, 1)]).rating


@given(players, players, st.sampled_from([0, 0.5, 1]))
def test_no_game_leaves_the_bounds_or_widens_a_deviation(one, other, score):
    """So no number of games does."""
    rating, deviation, volatility = one.after([(other, score)])
    assert 400 <= rating <= 4000 and 0.04 <= volatility <= 0.1
    assert 45 <= deviation <= max(one.deviation, 45) + 1e-9


def test_equal_players_stay_level_and_a_winner_stays_established():
    one = other = winner = Glicko()
    dice = random.Random(1)
    for game in range(20_000):
        score = dice.getrandbits(1)
        one, other = one.after([(other, score)]), other.after([(one, 1 - score)])
        winner = winner.after([(Glicko(1500, 50), 1)])
        assert game < 100 or abs(one.rating - 1500) < 150
    assert one.deviation == 45 and not winner.provisional


def test_an_anchor_beyond_the_usual_scale_widens_the_bounds():
    assert bounds_around([]) == bounds_around([1500]) == (400, 4000)
    assert bounds_around([0, 3000]) == (-1100, 5500)
