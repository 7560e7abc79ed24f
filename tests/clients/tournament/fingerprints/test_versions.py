"""Changed players and rules in reports, exports, rating lists, tuning and older files."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.clients.tournament.builds import GAME, OTHER, build, edit, write
from tests.clients.tournament.helpers import Event, player, turnwire
from tests.support import SAMPLES, TURNWIRE, posix_only, serving
from turnwire.cli import main
from turnwire.clients.tournament.fingerprints import rules
from turnwire.engine.players.builtin import BuiltinEngine

SAMPLED = ("random", "random", "--time", "10+0.1", "--max-plies", 8, "--random-plies", 2)
DEV = ("uci:./dev", *OTHER)
RULES = """
from turnwire.engine import Game, Outcome
import sizes

class Isolation(Game):
    name = "isolation"

    def setup(self, position): self.left = int(position or sizes.PILE)
    def position(self): return str(self.left)
    def legal(self): return ["f6"] if self.left else []
    def make(self, move): self.left -= 1
    def view(self): return {}
    def unmake(self): self.left += 1
    def outcome(self): return None if self.left else Outcome(self.players[0], "rules")

    @property
    def turn(self): return self.players[self.left % 2]
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def apart(*arguments, status=0):
    """A command in a process of its own, which imports rules and plug-ins afresh."""
    done = subprocess.run([TURNWIRE, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == status and "Traceback" not in done.stderr, done
    return done.stdout + done.stderr


@posix_only
def test_reports_and_exports_keep_the_versions_apart(event):
    build()
    event.run(*DEV, "--games", 4, "--sprt", "0,5")
    build(go="move=a1a1")
    event.run(*DEV, "--games", 6, "--sprt", "0,5", "--accept-changes")
    points = {name: (row["games"], row["points"]) for name, row in event.table.items()}
    assert points == {"dev (version 1)": (4, 2), "dev (version 2)": (2, 0), "random": (6, 4)}
    summary = event.standings
    assert summary["match"]["wdl"] == [0, 0, 2] and summary["match"]["pairs"] == [1, 0, 0, 0, 0]
    assert [row["games"] for row in summary["versions"]] == [[1, 2, 3, 4], [5, 6]]
    report = turnwire("report", event.path, "--html", "page")
    for text in (report, Path("page").read_text()):
        assert "dev, version 1: games 1-4." in text and "random won" not in text
        assert "dev, version 2: games 5-6. Since the version before, the file dev" in text
        assert "after 6 games, of which these versions played 2" in text
    assert event.export("pgn").count('"dev (version 2)"') == 2
    event.run(*DEV, "--games", 8, "--sprt", "0,5")
    assert event.table["dev (version 2)"]["games"] == 4


@posix_only
def test_going_back_to_an_earlier_build_is_a_change_too(event):
    build()
    event.run(*DEV)
    edit("dev")
    event.run(*DEV, "--games", 4, "--accept-changes")
    build()
    assert "has changed" in event.refusal(*DEV, "--games", 6)


def test_a_knockout_goes_on_with_the_new_version(event):
    plan = (player("Puppet"), *[player("resigns")] * 3, *GAME, "--format", "knockout")
    event.run(*plan, "--player", 1, "name=dev score=1")
    event.run(*plan, "--player", 1, "name=dev score=2", "--games", 4, "--accept-changes")
    assert event.standings["finished"] and "dev (version 2)" in turnwire("report", event.path)


@posix_only
def test_a_rating_list_keeps_builds_of_one_name_apart(tmp_path):
    events = [Event(tmp_path / f"{number}.db") for number in range(3)]
    build()
    events[0].run(*DEV)
    events[1].run(*DEV)
    edit("dev")
    events[2].run(*DEV)
    paths = [event.path for event in events]
    table = json.loads(turnwire("report", *paths, "--json", "--anchor", "dev=100"))["table"]
    games = {row["name"]: (row["games"], row["anchor"]) for row in table}
    assert games == {
        "dev (version 1)": (4, True),
        "dev (version 2)": (2, False),
        "random": (6, False),
    }
    assert "rated apart: dev." in turnwire("report", *paths)
    assert "version" not in turnwire("report", *paths[:2])


@posix_only
def test_tuning_stops_for_a_rebuilt_engine():
    build()
    plan = ("tune", "uci:./dev", "--ruleset", "chess", *GAME, "--param", "hash=9,1,99")
    turnwire(*plan, "--out", "tune.db", "--games", 2)
    edit("dev")
    assert "has changed" in turnwire(*plan, "--out", "tune.db", "--games", 4, fails=True)
    output = turnwire(*plan, "--out", "tune.db", "--games", 4, "--accept-changes")
    assert "plus, version 2: games 3-4" in output and "Every version moved the values" in output


def test_a_new_release_is_another_version_of_builtin_and_of_the_rules(event, monkeypatch):
    plan = ("builtin", "random", "--nodes", 1, *GAME)
    event.run(*plan)
    monkeypatch.setattr(BuiltinEngine, "name", "Turnwire 99")
    monkeypatch.setattr(rules, "VERSION", "99")
    refusal = event.refusal(*plan, "--games", 4)
    assert "builtin: its name was" in refusal and "the rules: its version of Turnwire" in refusal


def test_a_plug_in_is_known_by_its_modules(event):
    write("bot.py", "import helper\ndef move(game, limit):\n    return game.legal()[0]\n")
    write("helper.py", "")
    command = event.command("python:bot:move", *OTHER)
    apart(*command)
    edit("helper.py")
    assert "helper.py (its module helper.py) has changed" in apart(*command, "--games", 4, status=1)


def test_a_remote_engine_is_known_by_what_it_says(event):
    flags = (*OTHER, "--nodes", 1)
    with serving("--engine", "random") as served:
        event.run(f"tcp://127.0.0.1:{served.port}", *flags)
    with serving("--engine", "builtin") as served:
        refusal = event.refusal(f"tcp://127.0.0.1:{served.port}", *flags, "--games", 4)
    assert 'dev: its name was "Turnwire random' in refusal


def test_rules_of_ones_own_are_known_and_asked_for(event):
    write("mine.py", RULES)
    write("sizes.py", "PILE = 3")
    command = ("match", "random", "random", "--ruleset", "mine.py", "--out", event.path)
    apart(*command)
    for asking in (("export", "--format", "pgn"), ("export",), ("report", "--web-port", 0)):
        assert "isolation, which are not installed; give" in apart(*asking, event.path, status=1)
    edit("mine.py")
    edit("sizes.py")
    refusal = apart(*command, "--games", 4, status=1)
    assert "the rules: the file mine.py" in refusal and "the file sizes.py" in refusal
    exported = apart("export", event.path, "--format", "pgn", "--ruleset", "mine.py")
    assert exported.count("[Event ") == 2 and "played by other rules than these" in exported
    output = apart(*command, "--games", 4, "--accept-changes")
    assert "The rules, version 2: games 3-4" in output and "random (rules 2)" in output


def test_a_variant_is_known_by_its_file_and_its_library(event):
    pytest.importorskip("pyffish")
    write("v.ini", "[little:gardner]\n")
    command = event.command("random", *OTHER, "--variants", "v.ini", "--ruleset", "little")
    apart(*command)
    assert b"version of pyffish" in event.path.read_bytes()
    write("v.ini", "nMoveRule = 10\n", "a")
    assert "the rules: the file v.ini" in apart(*command, "--games", 4, status=1)


@posix_only
def test_a_referee_is_known_by_its_program(event):
    write("judge", f"#!/bin/sh\nexec {TURNWIRE} engine --ruleset chess\n")
    os.chmod("judge", 0o755)
    command = ("match", "random", *OTHER, "--referee", "turnwire:./judge", "--out", event.path)
    apart(*command)
    edit("judge")
    assert "the rules: the file judge" in apart(*command, "--games", 4, status=1)


def test_an_older_file_resumes_and_is_fingerprinted_from_then_on(event):
    shutil.copy(SAMPLES / "event" / "version-2.db", event.path)
    before = event.games
    event.run(*SAMPLED, "--games", 4)
    assert event.games[:2] == before and event.table["random"]["games"] == 4
    assert "Games 1-2: played before fingerprints were kept" in turnwire("report", event.path)
    refusal = event.refusal(*SAMPLED, "--games", 6, "--player", 1, "seed=1")
    assert "random: its option seed was not given" in refusal


def test_an_older_file_still_knows_its_engines_names(event):
    shutil.copy(SAMPLES / "event" / "version-2.db", event.path)
    with closing(sqlite3.connect(event.path)) as sql, sql:
        sql.execute("UPDATE event SET engines = replace(engines, 'Turnwire random', 'Dice 1')")
    before = event.path.read_bytes()
    assert 'its name was "Dice 1"' in event.refusal(*SAMPLED, "--games", 4)
    assert event.path.read_bytes() == before
    event.run(*SAMPLED, "--games", 4, "--accept-changes")
    assert [row["games"] for row in event.table.values()] == [2] * 4


@posix_only
@pytest.mark.parametrize(
    ("flags", "wanted"),
    [
        (("--time", 60, "--concurrency", 2), None),
        (("--nodes", 1, "--concurrency", 16), None),
        (("--time", 60, "--concurrency", 3), 3),
        (("--move-time", 9, "--concurrency", 2, "--player", 1, "ponder=true"), 4),
    ],
)
def test_timed_games_on_too_few_cores_are_warned_of(event, monkeypatch, flags, wanted):
    monkeypatch.setattr("turnwire.clients.runners.runner.usable_cores", lambda: [0, 1])
    build()
    result = CliRunner().invoke(main, event.command(*DEV, *flags))
    assert result.exit_code == 0, result.output
    for text in (
        result.stderr,
        turnwire("report", event.path, "--html", "p"),
        Path("p").read_text(),
    ):
        assert (
            f"need {wanted} cores, but the machine has 2" in text if wanted else "Warn" not in text
        )
