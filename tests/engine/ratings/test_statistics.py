import json
import math
import random

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from tests.support import cases
from turnwire.cli import main
from turnwire.engine.ratings import MODELS, Sprt, Tally, estimate, ratings
from turnwire.engine.ratings.elo import expected_score


def stats(*words):
    return CliRunner().invoke(main, ["stats", *words])


@pytest.mark.parametrize("case", cases("match-statistics"), ids=lambda case: case["id"])
def test_figures_agree_with_fastchess_and_fishtest(case):
    counts = case.get("pentanomial") or [case["wins"], case["draws"], case["losses"]]
    test = case["sprt"]
    result = stats(
        *("--pairs" if len(counts) == 5 else "--wdl", ",".join(map(str, counts))),
        *("--sprt", f"{test['elo0']},{test['elo1']}", "--model", test["model"], "--json"),
    )
    figures = json.loads(result.output)
    for key, value in case["expect"].items():
        assert figures[key] == pytest.approx(value, abs=case["tolerance"].get(key, 1e-4)), key


@pytest.mark.parametrize("model", MODELS)
def test_a_clean_sweep_decides_and_names_its_model(model):
    words = ("--wdl", "100,0,0", "--sprt", "0,35", "--model", model)
    figures = json.loads(stats(*words, "--json").output)
    assert 3 < figures["llr"] < 100
    assert (figures["decision"], figures["elo"], figures["nelo"]) == ("H1", None, None)
    assert f"{model} Elo 0 to 35" in stats(*words).output


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--wdl 0,0,0", "all zero"),
        ("--wdl 1,2", "W,D,L"),
        ("--wdl 1,-2,3", "from 0"),
        ("--wdl 1,2,3 --pairs 1,2,3,4,5", "either"),
        ("--wdl 1,2,3 --sprt 5,5", "below"),
        ("--wdl 1,2,3 --sprt 0,nan", "below"),
        ("--wdl 1,2,3 --sprt 0,5 --alpha 0", "alpha"),
    ],
)
def test_bad_input_names_its_cause(words, cause):
    result = stats(*words.split())
    assert result.exit_code and cause in result.output


counts = st.sampled_from([0, 0, 1, 2, 7, 100, 10**4, 10**9, 10**18])
tallies = (st.tuples(*[counts] * 3) | st.tuples(*[counts] * 5)).map(Tally)
elos = st.sampled_from([-1000, -200, -5, 0, 0.5, 2, 35, 400, 1000])


@given(tallies, st.sets(elos, min_size=2, max_size=2), st.sampled_from(MODELS))
def test_any_counts_give_finite_figures_that_mirror(tally, bounds, model):
    low, high = sorted(bounds)
    llr = Sprt(low, high, model).llr(tally)
    mirrored = Sprt(-high, -low, model).llr(Tally(tally.counts[::-1]))
    assert llr == pytest.approx(-mirrored, rel=1e-4, abs=1e-6 + tally.games * 1e-9)
    assert all(figure is None or math.isfinite(figure) for figure in estimate(tally))


def test_two_ratings_agree_with_the_match_estimate():
    rated = ratings({("a", "b"): (480, 863, 359), ("b", "a"): (400, 1000, 400)})
    match = estimate(Tally.of_games(880, 1863, 759))
    assert rated["a"].elo - rated["b"].elo == pytest.approx(match.elo, abs=1e-3)
    assert 2 * rated["a"].error95 == pytest.approx(match.elo_error95, rel=0.01)


def test_error_bars_cover_the_truth_19_times_in_20():
    truth = {"a": 150, "b": 20, "c": -50, "d": -120}
    rng = random.Random(1)
    covered = 0
    for _ in range(200):
        results = {}
        for a, b in ("ab", "ac", "ad", "bc", "cd"):
            score = expected_score(truth[a] - truth[b])
            games = rng.choices("wdl", (score - 0.15, 0.3, 0.85 - score), k=100)
            results[a, b] = [games.count(result) for result in "wdl"]
        covered += sum(abs(r.elo - truth[n]) < r.error95 for n, r in ratings(results).items())
    assert 0.93 < covered / 800 < 0.97


def test_sweeps_and_separate_groups_stay_finite():
    results = {("a", "b"): (10, 0, 0), ("b", "c"): (10, 0, 0), ("x", "y"): (0, 4, 0)}
    rated = ratings(results, players=["idle"])
    assert rated["a"].elo == pytest.approx(400 * math.log10(21)) == -rated["c"].elo
    assert len({rated[name].group for name in ("a", "x", "idle")}) == 3
    assert rated["x"].error95 > 0 and rated["idle"].error95 is None


names = st.sampled_from("abcdef")


@given(st.dictionaries(st.tuples(names, names), st.tuples(*[st.sampled_from([0, 0, 1, 5000])] * 3)))
def test_any_results_give_ratings_around_zero(results):
    rated = ratings(results).values()
    assert sum(rating.elo for rating in rated) == pytest.approx(0, abs=0.01)
    assert all(abs(rating.elo) < 10_000 and math.isfinite(rating.error95 or 0) for rating in rated)


def cute_chess_llr(wins, draws, losses, elo0, elo1):
    """Cute Chess's test uses the BayesElo model, with its bounds scaled to be ordinary Elo.

    It adds half a game to each count, and takes the model's draw margin from those counts.
    """
    counts = [count + 0.5 for count in (wins, draws, losses)]
    won, _, lost = (count / sum(counts) for count in counts)
    margin = 200 * math.log10((1 / won - 1) * (1 / lost - 1))
    scale = 4 * expected_score(margin) * expected_score(-margin)

    def likelihood(elo):
        win, loss = (expected_score(lead / scale - margin) for lead in (elo, -elo))
        return sum(
            n * math.log(p) for n, p in zip(counts, (win, 1 - win - loss, loss), strict=True)
        )

    return likelihood(elo1) - likelihood(elo0)


@pytest.mark.parametrize("bounds", [(0, 5), (-3, 1), (0, 10)])
@pytest.mark.parametrize("drawn", [0.2, 0.5, 0.8])
def test_the_logistic_model_on_games_is_cute_chesss_test(bounds, drawn):
    """The two are compared where it matters: at the length where Cute Chess would stop."""
    for elo in bounds:
        shares = expected_score(elo) - drawn / 2, drawn, expected_score(-elo) - drawn / 2
        tallies = ([round(games * share) for share in shares] for games in range(500, 10**6, 500))
        counts = next(wdl for wdl in tallies if abs(cute_chess_llr(*wdl, *bounds)) > math.log(19))
        words = "--wdl", ",".join(map(str, counts)), "--sprt", "{},{}".format(*bounds), "--json"
        theirs = pytest.approx(cute_chess_llr(*counts, *bounds), rel=0.01)
        assert json.loads(stats(*words, "--model", "logistic").output)["llr"] == theirs
        assert json.loads(stats(*words).output)["llr"] != theirs
