"""Time management never promises more than the clock holds."""

from hypothesis import given
from hypothesis import strategies as st

from turnwire.engine import Clock, Limit
from turnwire.engine.search.time_manager import budget

seconds = st.floats(0, 1e4)


@given(st.floats(-1e3, 1e4), seconds, st.integers(0, 50), seconds, st.integers(1, 25), seconds)
def test_a_move_stays_within_its_clock(remaining, increment, moves, period, stones, moves_left):
    clock = Clock(remaining, increment, moves, period, stones)
    soft, hard = budget(Limit(clocks={"white": clock}), "white", moves_left, 0.02)
    available = max(remaining, 0) + (0 if moves else period / stones)
    assert 0 <= soft <= hard <= max(available - 0.02, 0)


def test_a_fixed_time_is_used_and_the_opponents_clock_is_not():
    assert budget(Limit(time=1, clocks={"black": Clock(0)}), "white", 30, 0.02) == (0.98, 0.98)
