"""A report for someone who was not there, rating lists, and files that outlive their rules."""

import csv
import gzip
import io
import json
import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.clients.tournament.helpers import Event, player, turnwire
from tests.scripted_engines import scripted
from tests.support import SAMPLES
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


def test_it_says_who_played_on_what_terms(event):
    flags = ("--depth", 1, "--win-score", 900, "--max-plies", 4, "--random-plies", 2)
    event.run("builtin", "builtin", scripted("uci"), "--player", 2, "skill=15", *flags)
    report = turnwire("report", event.path)
    for words in (
        *("builtin: Turnwire 0", "with skill=15; a depth of 1", "Scripted (uci:"),
        *(event.games[0].began[:10], "then 2 plies at random", "a lead of 900", "ranked by points"),
        *("greatest length", "As white", "For white", "Games ran from 4 to 4 plies", "A move"),
    ):
        assert words in report


def test_a_puzzle_is_headed_by_its_levels(event):
    event.run("random", "--ruleset", "five-elements", "--games", 3, "--max-plies", 2)
    report = turnwire("report", event.path)
    assert ", 3 levels;" in report and "level=" not in report


def test_csv_holds_no_formula(event, tmp_path):
    event.run(
        "random",
        player("resigns"),
        "--player",
        1,
        "name==1+1",
        "--player",
        2,
        "name=a;@b",
        "--games",
        3,
    )
    turnwire("report", event.path, "--csv", tmp_path / "sheet")
    text = turnwire("report", event.path, "--csv")
    assert (tmp_path / "sheet").read_text("utf-8-sig") == text
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [(row["name"], row["points"]) for row in rows] == [("'=1+1", "3.0"), ("a;'@b", "0.0")]
    games = list(csv.DictReader(io.StringIO(event.export("csv"))))
    assert [game["white"] for game in games] == ["'=1+1", "a;'@b", "'=1+1"]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_kept_file_is_read_without_its_rules_or_a_change(event, tmp_path, version):
    shutil.copy(SAMPLES / "event" / f"version-{version}.db", event.path)
    movers = [
        [ply["player"] for ply in json.loads(line)["plies"]]
        for line in event.export("jsonl").splitlines()
    ]
    assert movers == [["white", "black"] * 4] * 2 and "Longest" in turnwire("report", event.path)
    assert event.path.read_bytes() == (SAMPLES / "event" / f"version-{version}.db").read_bytes()
    with closing(sqlite3.connect(event.path)) as sql, sql:
        sql.execute("UPDATE event SET plan = replace(plan, 'chess', 'lost')")
        sql.execute("UPDATE games SET record = replace(record, 'chess', 'lost')")
    assert "lost; 2 of 2 games" in turnwire("report", event.path, "--html", tmp_path / "page")
    assert [len(json.loads(line)["moves"]) for line in event.export("jsonl").splitlines()] == [8, 8]


def test_version_1_is_migrated_whole(event):
    shutil.copy(SAMPLES / "event" / "version-1.db", event.path)
    before = event.games
    plan = ("random", "random", "--time", "10+0.1", "--sprt", "0,5", "--win-score", 900, *QUICK)
    event.run(*plan, "--games", 4)
    assert event.games[:2] == before and before[0].result.opening == " ".join(before[0].moves[:2])
    with closing(sqlite3.connect(event.path)) as sql:
        assert sql.execute("PRAGMA user_version").fetchone() == (3,)


@pytest.mark.parametrize(("form", "games"), [("round-robin", 12), ("gauntlet", 6)])
def test_a_player_is_added_without_replaying_anything(event, form, games):
    event.run(*["random"] * 3, "--format", form, *QUICK)
    before = event.games
    event.run(*["random"] * 4, "--format", form, *QUICK)
    assert event.games[: len(before)] == before and event.stored == games
    assert len({(tuple(g.players.values()), g.result.opening) for g in event.games}) == games
    assert len({game.result.opening for game in event.games}) == 1
    assert "players: 4 in the file, 3 now" in event.refusal(
        *["random"] * 3, "--format", form, *QUICK
    )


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
