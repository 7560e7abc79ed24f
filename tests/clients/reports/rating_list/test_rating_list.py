"""Rating lists, and the files that they are read from."""

import gzip
import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.clients.tournament.helpers import Event, turnwire
from turnwire.engine import TurnwireError
from turnwire.engine.ratings import likelihood
from turnwire.engine.ratings.elo import expected_score
from turnwire.engine.records import scan

QUICK = ("--max-plies", 8, "--random-plies", 2, "--seed", 5)
GAME = '[Event "?"]\n[White "{}"]\n[Black "{}"]\n[Result "{}"]\n\n1. e4 {{ a note }} e5 {}\n\n'


def pgn(games):
    return "".join(GAME.format(white, black, result, result) for white, black, result in games)


def simulated(truth, advantage, count, rng):
    for _ in range(count):
        white, black = rng.sample(list(truth), 2)
        score = expected_score(truth[white] - truth[black] + advantage)
        draws = min(score, 1 - score) / 2
        yield (
            white,
            black,
            rng.choices(
                ("1-0", "1/2-1/2", "0-1"), (score - draws / 2, draws, 1 - score - draws / 2)
            )[0],
        )


def listed(*arguments):
    summary = json.loads(turnwire("report", *arguments, "--json"))
    return summary, {row["name"]: row for row in summary["table"]}


def test_every_kind_of_file_gives_the_same_list(event, tmp_path):
    event.run(*["random"] * 3, "--ruleset", "go size=3 komi=0.5", "--games", 20, "--seed", 1)
    summary, table = listed(event.path, "--anchor", "RANDOM=1500")
    assert (table["random"]["elo"], table["random"]["elo_error95"]) == (1500, 0)
    assert (summary["colours"], summary["distinct"]) == (
        event.standings["colours"],
        event.standings["distinct"],
    )
    for form in ("sgf", "jsonl", "pgn"):
        (tmp_path / form).write_text(event.export(form))
        other, rows = listed(tmp_path / form, "--anchor", "random=1500")
        assert (other["colours"], other["distinct"]) == (summary["colours"], summary["distinct"])
        assert {n: row["elo"] for n, row in rows.items()} == pytest.approx(
            {n: row["elo"] for n, row in table.items()}
        )
    assert listed(event.path, tmp_path / "sgf", event.path)[0]["played"] == 120


def test_one_name_for_two_engines_is_pointed_out(event, tmp_path):
    event.run("random", "random", *QUICK)
    (other := Event(tmp_path / "other.db")).run("random", "random", *QUICK, "--player", 2, "seed=1")
    assert "or options: random-2." in turnwire("report", event.path, other.path)


def test_error_bars_cover_the_truth_with_an_anchor_and_an_advantage():
    truth, rng, covered = {0: 2000, 1: 2100, 2: 1850, 3: 2250}, random.Random(1), 0
    for _ in range(100):
        games = simulated(truth, 35, 600, rng)
        rows = [(a, b, r == "1-0", r == "1/2-1/2", r == "0-1") for a, b, r in games]
        fit = likelihood.fit(4, rows, {0: 2000}, advantage=True)
        covered += sum(abs(fit.elos[n] - truth[n]) < fit.errors[n] for n in (1, 2, 3))
        covered += abs(fit.advantage - 35) < fit.advantage_error
    assert 0.92 < covered / 400 < 0.98


def test_groups_that_never_met_are_kept_apart(tmp_path):
    games = [("a", "b", "1-0"), ("b", "a", "1/2-1/2"), ("x", "y", "0-1"), ("y", "z", "0-1")]
    (tmp_path / "g").write_text(pgn([*games, ("a", "x", "*"), ("a", "?", "1-0")]))
    summary, table = listed(tmp_path / "g", "--anchor", "a=100", "--html", tmp_path / "page")
    assert [set(group) for group in summary["groups"]] == [set("xyz"), set("ab")]
    assert summary["void"] == 2 and sum(table[name]["elo"] for name in "xyz") == pytest.approx(0)
    assert "2 groups that never met" in turnwire("report", tmp_path / "g")
    assert "no player q" in turnwire("report", tmp_path / "g", "--anchor", "q=1", fails=True)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("cp1252"),
        lambda text: (
            "My games\n\n" + text.replace("]\n[", "] [").replace("White", "WHITE")
        ).encode(),
        lambda text: text.replace("a note", '\n[White "x"]\n[Result "0-1"]\n').encode(),
        lambda text: text.replace('[Result "1-0"]', "").replace("1/2-1/2", "½-½").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_pgn_as_people_save_it(tmp_path, monkeypatch, saved):
    monkeypatch.setattr(scan, "_BLOCK", 100)
    monkeypatch.setattr(scan, "_MARGIN", 300)
    (tmp_path / "g").write_bytes(
        saved(pgn([("Zoë", 'a \\"{b', "1-0"), ("c", "Zoë", "1/2-1/2")] * 9))
    )
    games = [(game.names, game.half_points) for game in scan.scan(tmp_path / "g")]
    assert games == [(("Zoë", 'a "{b'), 2), (("c", "Zoë"), 1)] * 9


PIECES = [
    '[White "a"]',
    '[Result "',
    "{",
    "}",
    "(;",
    "PB[",
    "]",
    ")",
    '{"players":',
    "\n",
    "\0",
    "é",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_is_scanned_or_refused(tmp_path_factory, text):
    (path := tmp_path_factory.getbasetemp() / "scanned").write_text(text)
    try:
        assert all(game.half_points in (None, 0, 1, 2) for game in scan.scan(path))
    except TurnwireError as error:
        assert "scanned: " in error.message
