"""A report for someone who was not there, and files that outlive their rules."""

import csv
import io
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.clients.tournament.helpers import player, turnwire
from tests.scripted_engines import scripted
from tests.support import SAMPLES

QUICK = ("--max-plies", 8, "--random-plies", 2, "--seed", 5)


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
