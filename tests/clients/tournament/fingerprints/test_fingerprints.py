"""Games of different builds are never pooled in silence."""

import os
import platform
import shutil
import sys

import pytest

from tests.clients.tournament.builds import OTHER, build, edit, write
from tests.clients.tournament.helpers import Event, turnwire
from tests.support import posix_only
from turnwire.clients.tournament.fingerprints import files
from turnwire.clients.tournament.store.event_store import EventStore

pytestmark = posix_only  # The engines are shell scripts.


def at_move(number, command):
    """For `build`: run a command at that move of the event, whichever process makes it."""
    return f"echo >> count; if [ $(wc -l < count) = {number} ]; then {command}; fi"


def versions(event):
    return [side.version for g in event.games for side in g.result.contestants if side.seat == 0]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize(
    ("spec", "words", "changed", "named"),
    [
        ("uci:./dev", "", "dev", "dev (its program) has changed"),
        ("uci:sh dev", "", "dev", "dev (its argument 1)"),
        ("uci:sh -c 'exec ./dev --net net'", "", "net", "net (its argument 5)"),
        ("uci:installed", "", "bin/installed", "installed (its program)"),
        ("uci:env A=1 installed", "", "bin/installed", "installed (its argument 2)"),
        ("uci:./dev", "dir=home", "home/dev", "dev (its program)"),
        ("uci:./dev", "dir=home evalfile=net", "home/net", "net (its option evalfile)"),
        ("uci:./dev --net=net", "", "net", "net (its argument 1)"),
        ("uci:./dev", "EvalFile=net", "net", "net (its option evalfile)"),
        ("uci:./dev", "", "default.nn", "default.nn (its option evalfile)"),
        ("uci:./dev", "env.NET=net", "net", "its env.NET"),
        (f"uci:{sys.executable} main.py", "", "search.py", "search.py (its module search.py)"),
        (f"uci:{sys.executable} -m main", "", "main.py", "main (its argument 2)"),
    ],
)
def test_a_changed_file_is_refused_by_name_and_nothing_is_lost(event, spec, words, changed, named):
    for path in ("dev", "home/dev", "bin/installed"):
        build(path, default="default.nn")
    for path in ("net", "home/net", "default.nn", "search.py"):
        write(path, "1")
    write("main.py", "import os, search\nos.execv('./dev', ['dev'])")
    plan = (spec, *OTHER, *(("--player", 1, words) if words else ()))
    event.run(*plan)
    os.utime(changed, (1, 1))
    event.run(*plan, "--games", 3)
    before = event.path.read_bytes()
    edit(changed)
    refusal = event.refusal(*plan, "--games", 4)
    assert named in refusal and "--accept-changes" in refusal
    assert event.path.read_bytes() == before


def test_files_that_have_only_moved_are_no_change(event):
    build("old/dev")
    write("old/net", "1")
    event.run("uci:old/dev --net=old/net", *OTHER, "--player", 1, "evalfile=old/net")
    shutil.move("old", "new")
    event.run("uci:new/dev --net=new/net", *OTHER, "--player", 1, "EvalFile=new/net", "--games", 4)
    assert versions(event) == [1] * 4


@pytest.mark.parametrize(
    ("then", "now", "named"),
    [
        ("hash=2", "hash=3", 'its option hash was "2", and is now "3"'),
        ("env.TINT=red", "env.TINT=blue", "its env.TINT has another value"),
    ],
)
def test_a_changed_option_is_another_version(event, then, now, named):
    build()
    plan = ("uci:./dev", *OTHER, "--player", 1)
    event.run(*plan, then)
    assert named in event.refusal(*plan, now, "--games", 4)
    event.run(*plan, now, "--games", 4, "--accept-changes")
    assert versions(event) == [1, 1, 2, 2]


def test_a_file_that_comes_or_goes_between_runs_is_a_change(event):
    build()
    plan = ("uci:./dev --book book", *OTHER)
    event.run(*plan)
    write("book", "1")
    assert "book (its argument 2) is new" in event.refusal(*plan, "--games", 4)
    event.run(*plan, "--games", 4, "--accept-changes")
    os.unlink("book")
    assert "book (its argument 2) is gone" in event.refusal(*plan, "--games", 6)


@pytest.mark.parametrize("is_there", [False, True])
@pytest.mark.parametrize("when", ["start", "go", "quit"])
@pytest.mark.parametrize("how", ["restart=false", "restart=true"])
def test_a_file_that_the_engine_writes_is_no_change(event, when, is_there, how):
    build(**{when: "echo $$ $rest >> notes"})
    if is_there:
        write("notes", "of another event")
    for games in (2, 4, 6):
        event.run("uci:./dev notes", *OTHER, "--player", 1, how, "--games", games)
    assert versions(event) == [1] * 6


def test_processes_share_a_file_that_their_engines_write(event):
    build(go="echo $$ >> notes")
    write("notes", "")
    for games in (8, 16):
        event.run("uci:./dev notes", *OTHER, "--games", games, "--concurrency", 4, "--processes", 2)
    assert versions(event) == [1] * 16


REBUILD = "cp dev next; echo '# rebuilt' >> next; mv next dev"


@pytest.mark.parametrize(
    ("then", "words"),
    [("true", "restart=true"), ("exit", "restart=false")],
    ids=["restarted", "crashed"],
)
def test_a_program_that_is_rebuilt_and_started_again_stops_the_event(event, then, words):
    build(go=at_move(2, f"{REBUILD}; {then}"))
    plan = ("uci:./dev", *OTHER, "--player", 1, words, "--games", 4)
    refusal = event.refusal(*plan)
    assert "game 3" in refusal and "dev (its program) has changed" in refusal
    assert versions(event) == [1, 1]
    event.run(*plan, "--accept-changes")
    assert versions(event) == [1, 1, 2, 2]


def test_a_program_that_dies_between_games_is_known_as_its_new_build(event):
    build(go=at_move(2, f"{REBUILD}; echo bestmove $move; exit"))
    event.run("uci:./dev", *OTHER, "--games", 4, "--accept-changes")
    assert versions(event) == [1, 1, 2, 2]


def test_a_running_program_plays_on_as_the_build_that_it_was(event):
    build(go=at_move(1, REBUILD))
    event.run("uci:./dev", *OTHER, "--games", 4)
    assert versions(event) == [1] * 4
    assert "has changed" in event.refusal("uci:./dev", *OTHER, "--games", 6)


def test_a_network_that_is_replaced_during_the_event_is_another_version(event):
    build(go=at_move(2, "echo 2 > net"))
    write("net", "1")
    event.run("uci:./dev net", *OTHER, "--games", 4, "--accept-changes")
    assert versions(event) == [1, 1, 2, 2]


def test_a_file_is_read_once_for_all_games(event):
    build()
    write("net", "1")
    event.run("uci:./dev", *OTHER)
    reads = files._read.cache_info().misses
    Event(event.path.with_name("other.db")).run(
        "uci:./dev net", *OTHER, "--player", 1, "restart=true", "--games", 6
    )
    assert files._read.cache_info().misses == reads + 1


def test_each_game_names_its_machine(event):
    event.run("random", *OTHER, "--concurrency", 2, "--processes", 2)
    with EventStore.read(event.path) as store:
        assert [r.machine.partition(": ")[0] for r in store.results()] == [platform.node()] * 2
    assert f"Games 1-2: played on {platform.node()}: " in turnwire("report", event.path)
