"""Each planned game exactly once, whatever happens to the manager."""

import random
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from tests.clients.tournament.helpers import Event, player, stuck_after, turnwire, wait_until
from tests.scripted_engines import scripted
from tests.support import IS_WINDOWS, SAMPLES, posix_only
from turnwire.clients.tournament.store.event_store import EventStore

PUPPET = player("Puppet")
QUICK = ("--max-plies", 8, "--random-plies", 2, "--seed", 5)


def played_moves(event):
    return [(g.result.number, g.result.fixture, g.result.players, g.moves) for g in event.games]


def is_under_way(event, manager, had):
    """A new event counts from its lock, so that kills also fall on the file's creation."""
    locked = Path(f"{event.path}-lock").exists()
    return manager.poll() == 0 or (event.stored > had if had else locked)


def test_a_kill_after_5_of_12_games(event, tmp_path):
    plan = (PUPPET, PUPPET, PUPPET, "--games", 4, "--concurrency", 2, *QUICK)
    with event.running(*plan, after=stuck_after(7)):
        wait_until(lambda: event.stored >= 5)
    before = event.games
    assert len(before) < 12
    event.run(*plan)
    whole = Event(tmp_path / "whole.db")
    whole.run(*plan)
    assert played_moves(event) == played_moves(whole) and len(whole.games) == 12
    assert all(game in event.games for game in before)
    assert sum(row["points"] for row in event.table.values()) == 12


@pytest.mark.parametrize("form", ["round-robin", "swiss", "knockout"])
def test_kills_at_random_moments(event, tmp_path, form):
    plan = (*["random"] * 5, "--format", form, "--games", 30, "--concurrency", 3, *QUICK)
    source = random.Random(form)
    for _ in range(3):
        had = event.stored
        with event.running(*plan) as manager:
            wait_until(partial(is_under_way, event, manager, had))
            time.sleep(source.uniform(0, 0.06))
    event.run(*plan)
    whole = Event(tmp_path / "whole.db")
    whole.run(*plan)
    assert played_moves(event) == played_moves(whole)
    assert event.standings == whole.standings


def test_the_log_of_a_deleted_event_is_not_inherited(event):
    with event.running("random", "random", "--games", 10**6, *QUICK):
        wait_until(lambda: event.stored > 5)
    event.path.unlink()
    event.run("random", "random", *QUICK)
    assert event.stored == 2


@posix_only
def test_a_full_disk_loses_nothing(event):
    plan = ("random", "random", "--games", 600, *QUICK)
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))"
    with event.running(*plan, after=limit, stderr=subprocess.PIPE) as manager:
        complaint = manager.stderr.read()
        assert manager.wait() == 1
    assert "the same command" in complaint and "Traceback" not in complaint
    assert 0 < event.stored < 600
    event.run(*plan)
    assert [game.result.number for game in event.games] == list(range(1, 601))


def test_one_manager_at_a_time_but_any_reader(event, tmp_path):
    plan = ("random", "random", "--games", 10_000, *QUICK)
    with event.running(*plan, after=stuck_after(1000)):
        wait_until(lambda: event.stored)
        assert "another manager" in event.refusal(*plan)
        if not IS_WINDOWS:  # There a link needs a privilege.
            (tmp_path / "link").symlink_to(event.path)
            assert "another manager" in Event(tmp_path / "link").refusal(*plan)
        assert '"moves"' in event.export("jsonl")
        assert "unfinished" in turnwire("report", event.path)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (("--nodes", 2), 'limit: "nodes=1" in the file, "nodes=2" now'),
        (("--games", 2), "games: 4 in the file, 2 now"),
        (("--seed", 6), "seed"),
        (("--ruleset", "asymmetric-chess"), "ruleset"),
        (("--player", 2, "seed=3"), "player 2's option seed"),
        (("--player", 1, "name=x"), "player 1's name"),
        (("--sprt", "0,5"), "sprt"),
        (("--format", "gauntlet"), "format"),
        (("random", "--format", "swiss"), "players: 2 in the file, 3 now"),
    ],
)
def test_a_different_plan_is_refused(event, change, named):
    plan = ("random", "random", "--games", 4, "--nodes", 1, *QUICK)
    event.run(*plan)
    before = event.path.read_bytes()
    assert named in event.refusal(*plan, *change)
    assert event.path.read_bytes() == before


def test_games_may_be_added_and_the_drawn_seed_is_kept(event, tmp_path):
    plan = (*["random"] * 3, "--max-plies", 8, "--random-plies", 2)
    event.run(*plan, "--games", 3)
    event.run(*plan, "--games", 6, "--concurrency", 2, "--timeout", 99)
    assert "Game " not in event.run(*plan, "--games", 6)
    with EventStore.read(event.path) as store:
        seed = store.plan.seed
    whole = Event(tmp_path / "whole.db")
    whole.run(*plan, "--games", 6, "--seed", seed)
    assert played_moves(event) == played_moves(whole)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["event.db", "whole.db"]


@posix_only
def test_secrets_are_not_stored(event):
    spec = f"uci:env API_TOKEN=hunter2 {scripted('uci', '--crash=1')[4:]}"
    plan = (spec, PUPPET, "--player", 2, "api-token=hunter2", "--games", 1)
    assert "hunter2" not in event.run(*plan) + event.run(*plan)
    assert b"hunter2" not in event.path.read_bytes()


def test_other_files_are_left_alone(event):
    event.path.write_text("my notes, which are long enough to be mistaken for a header\n" * 9)
    assert "not a Turnwire event" in event.refusal("random", "random")
    assert "not a Turnwire event" in turnwire("export", event.path, fails=True)
    assert event.path.read_text().startswith("my notes")
    event.path.unlink()
    assert "no such file" in turnwire("report", event.path, fails=True)
    with closing(sqlite3.connect(event.path)) as sql:
        sql.execute("CREATE TABLE recipes (name)")
    before = event.path.read_bytes()
    assert "not a Turnwire event" in event.refusal("random", "random")
    assert event.path.read_bytes() == before


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        ("PRAGMA user_version = 4", "version 4"),
        ("UPDATE event SET plan = '{'", "damaged"),
        ("UPDATE games SET seats = '[7, 8]'", "damaged"),
        ("DROP TABLE games", "no such table"),
    ],
)
def test_a_later_or_damaged_file_is_refused(event, damage, named):
    event.run("random", "random", *QUICK)
    with closing(sqlite3.connect(event.path)) as sql, sql:
        sql.execute(damage)
    assert named in turnwire("report", event.path, fails=True)
    assert named in event.refusal("random", "random", *QUICK)


def test_a_file_of_version_1_is_read_and_resumed(event):
    shutil.copy(SAMPLES / "event/version-1.db", event.path)
    assert event.export("pgn").count("[Event ") == 2
    plan = ("random", "random", "--time", "10+0.1", "--sprt", "0,5", "--win-score", 900, *QUICK)
    event.run(*plan, "--games", 4)
    assert event.standings["played"] == 4
