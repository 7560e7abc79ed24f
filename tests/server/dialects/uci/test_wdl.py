"""UCI's `wdl` holds the engine's own chances, and our chess engine's are fitted to its games."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench import wdl_fit
from turnwire.engine import Control, Info, Limit, Line, new_game, open_engine
from turnwire.engine.games.chess.search.wdl import EVEN_ODDS, win_draw_loss
from turnwire.engine.players.foreign.uci.info import read_info
from turnwire.protocol.chess import uci
from turnwire.protocol.native import fields


def wdl(line):
    [written] = uci.write_info(Info(lines=(line,)), wdl=True)
    _, given, rest = written.partition(" wdl ")
    return [int(word) for word in rest.split()[:3]] if given else None


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (Line(("e2e4",), 150), None),
        (Line(("e2e4",)), None),
        (Line(("e2e4",), mate=-2), [0, 0, 1000]),
        (Line(("e2e4",), 150, winrate=0.7), [700, 0, 300]),
        (Line(("e2e4",), 150, winrate=0.7, drawrate=0.5), [450, 500, 50]),
    ],
)
def test_no_chances_are_made_up_from_a_score(line, expected):
    assert wdl(line) == expected


def test_a_programs_chances_survive_the_native_protocol():
    _, info = read_info("info depth 9 score cp 31 wdl 120 850 30 nodes 5 pv e2e4")
    assert wdl(fields.read_info([fields.info_record(info)]).lines[0]) == [120, 850, 30]


async def test_builtin_reports_the_fitted_chances():
    async with await open_engine("builtin") as engine:
        [line] = (await engine.think(new_game("chess"), Limit(depth=3), Control())).info.lines
    assert wdl(line) == pytest.approx([1000 * share for share in win_draw_loss(line.score)], abs=1)


@given(st.integers(-40_000, 40_000))
def test_the_chances_are_the_same_from_either_side(score):
    assert win_draw_loss(score) == pytest.approx(win_draw_loss(-score)[::-1])
    assert min(win_draw_loss(score)) >= 0 and sum(win_draw_loss(score)) == pytest.approx(1)
    assert (win_draw_loss(score)[0] >= 0.5) == (score >= EVEN_ODDS)


def test_the_fit_prefers_the_figures_that_made_its_games():
    dice = random.Random(1)
    games = []
    for score in range(-400, 400):
        winners = dice.choices(["white", None, "black"], win_draw_loss(score, 100, 60), k=5)
        games += ({"winner": winner, "scores": [("white", score)]} for winner in winners)
    samples = wdl_fit.count(games)
    figures = [(even_odds, spread) for even_odds in (70, 100, 130) for spread in (40, 60, 85)]
    assert min(figures, key=lambda pair: wdl_fit.log_loss(samples, *pair)) == (100, 60)
