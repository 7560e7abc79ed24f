import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.server.handlers.test_gtp import replies
from turnwire.engine import Clock, Limit, TurnwireError, new_game
from turnwire.engine.contest.clock import Clocks, after_move, run_down, time_shown, time_to_flag
from turnwire.engine.contest.from_record import contest_from_record
from turnwire.engine.contest.time_control import TimeControl, read_time
from turnwire.engine.players.foreign.base import without_overtime
from turnwire.engine.records.record import Record
from turnwire.engine.search.time_manager import budget
from turnwire.server.clocks import SessionClocks
from turnwire.server.dialects.cecp.clock import CecpClock

BYO_YOMI, CANADIAN = Clock(10, period=5, periods=3), Clock(10, period=20, period_moves=3)


@pytest.mark.parametrize(
    ("start", "moves", "left"),
    [
        (Clock(1, 0.1), [1.15], Clock(0.1, 0.1)),
        (Clock(60, moves=2), [10, 10], Clock(100, moves=2)),
        (BYO_YOMI, [9], Clock(1, period=5, periods=3)),
        (BYO_YOMI, [14, 5, 5], Clock(0, period=5, periods=3)),
        (BYO_YOMI, [16], Clock(0, period=5, periods=2)),
        (BYO_YOMI, [10, 11], Clock(0, period=5, periods=1)),
        (BYO_YOMI, [25.1], Clock(0, period=5, periods=1)),
        (CANADIAN, [12, 3], Clock(15, 0, 1, 20, 3)),
        (CANADIAN, [12, 3, 14], Clock(20, 0, 3, 20, 3)),
        (CANADIAN, [12, 19], Clock(0, 0, 1, 20, 3)),
    ],
)
def test_moves_run_it_down(start, moves, left):
    clocks = Clocks({"black": start})
    assert [clocks.charge("black", seconds) for seconds in moves][-1] == left


def test_a_session_of_moves_earns_the_base_again():
    clocks = Clocks({"white": Clock(10.0, moves=2)})
    assert [clocks.charge("white", 3).remaining for _ in range(4)] == [7, 14, 11, 18]


def test_it_shows_the_main_time_and_then_the_period():
    assert [time_shown(run_down(BYO_YOMI, seconds)) for seconds in (4, 10, 12, 17)] == [6, 5, 3, 3]
    assert (time_to_flag(BYO_YOMI), time_to_flag(CANADIAN)) == (25, 30)


@given(
    st.builds(Clock, *(st.integers(0, 9),) * 4, st.integers(1, 3), st.integers(1, 3)),
    st.integers(0, 50),
)
def test_time_passes_evenly_and_no_engine_is_promised_more_than_there_is(clock, seconds):
    assert time_to_flag(run_down(clock, seconds)) == max(time_to_flag(clock) - seconds, 0)
    assert after_move(run_down(clock, seconds), 0, clock) == after_move(clock, seconds, clock)
    assert without_overtime(clock).remaining <= time_to_flag(clock)
    assert budget(Limit(clocks={"black": clock}), "black", 30, 0)[1] <= time_to_flag(clock)


def test_two_moves_in_a_minute_read_alike_in_a_session_and_in_cecp():
    genmoves = ["genmove b nodes=1"] * 2
    *_, shown = replies("set-clock black remaining=600 moves-to-go=2", *genmoves, "clocks")
    fields = dict(word.split("=") for word in shown.split()[1:])
    assert float(fields["remaining"]) > 1100 and fields["moves-to-go"] == "2"
    cecp, game = CecpClock(), new_game("chess")
    cecp.set("level", "2 1 0", 0)
    for move, reply in (("e2e4", "e7e5"), ("d2d4", "d7d5")):
        cecp.charge(game, 10)
        game.play(move)
        game.play(reply)
    assert cecp.limit(game).clocks["white"] == Clock(100, moves=2)


@pytest.mark.parametrize(("left", "least", "most"), [(0, 0, 0.5), (12, 10, 12), (30, 25, 30)])
def test_time_left_in_a_period_bounds_that_move_alone(left, least, most):
    clocks = SessionClocks()
    clocks.set_control(Clock(0, period=30), ("black",))
    clocks.set_left("black", left, 1)
    assert least <= budget(Limit(clocks=clocks.now), "black", 30, 0.02)[1] <= most
    assert clocks.charge("black", 0.1) == Clock(0, period=30)


@pytest.mark.parametrize(
    ("written", "control", "tag"),
    [
        ("1:00+1", TimeControl(60, 1), "60+1"),
        ("40/2:30", TimeControl(150, moves=40), "40/150"),
        ("40/0:08.5+0.08", TimeControl(8.5, 0.08, 40), "40/8.5+0.08"),
        ("1.5:90", TimeControl(180), "180"),
        ("10s+0.1s", TimeControl(10, 0.1), "10+0.1"),
        (300, TimeControl(300), "300"),
    ],
)
def test_a_time_is_read_as_fastchess_and_cute_chess_read_it(written, control, tag):
    assert read_time("time", written) == control
    assert control.time == tag


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        *((time, "MINUTES:SECONDS") for time in ("1:30:00", "1:", ":30", "60+0:01")),
        ("x:30", "MINUTES must be a number"),
        ("1:-30", "BASE must be a number"),
        ("1000000:00", "BASE must be a number from 0 to"),
    ],
)
def test_a_bad_time_is_refused_by_its_part(written, cause):
    with pytest.raises(TurnwireError, match=cause):
        read_time("time", written)


@pytest.mark.parametrize(("tag", "clock"), [("40/7200", Clock(7200, 0, 40)), ("40/7200:30", None)])
def test_a_colon_in_a_pgn_tag_is_not_taken_for_minutes(tag, clock):
    record = Record("chess", tags={"TimeControl": tag})
    assert (
        contest_from_record(record, 0, marking=None, resumed=False).clocks.now.get("white") == clock
    )
