"""Time in which our own process stands still is charged to no player."""

import json
import signal
import subprocess
import sys
import time

import pytest

from tests.clients.tournament.helpers import Event, player, wait_until
from tests.server.arena.rig import ArenaProcess, begin, play
from tests.support import posix_only

pytestmark = posix_only  # They suspend a process by a signal.
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGSTOP")

STALL = 3.0
BEAT = 0.1
"""A stall is noticed only by a heartbeat that it makes late."""
PATIENT = """
import pathlib, time

def choose(game, limit):
    pathlib.Path("asked").touch()
    while not pathlib.Path("answer").exists():
        time.sleep(0.01)
    return game.legal()[0]
"""


def suspend(process, meanwhile):
    process.send_signal(signal.SIGSTOP)
    meanwhile()
    time.sleep(STALL)
    process.send_signal(signal.SIGCONT)


def test_a_suspended_match_plays_the_game_again(tmp_path):
    event, feed = Event(tmp_path / "event.db"), tmp_path / "feed"
    (tmp_path / "patient.py").write_text(PATIENT)
    plan = "python:patient:choose", "random", "--time", 600, "--games", 1, "--max-plies", 2
    with event.running(*plan, "--feed", feed, cwd=tmp_path, stderr=subprocess.PIPE) as manager:
        wait_until((tmp_path / "asked").exists)
        began = time.monotonic()
        suspend(manager, (tmp_path / "answer").touch)
        assert manager.wait() == 0
        running = time.monotonic() - began - STALL
        assert "game 1 is played again" in manager.stderr.read()
    events = [json.loads(line)["event"] for line in feed.read_text().splitlines()]
    assert events.count("start") >= 2
    assert event.endings == [(None, "length")]
    assert event.games[0].notes[0].seconds < running


def test_a_player_that_hangs_is_still_late_after_a_suspension(tmp_path):
    event, asked = Event(tmp_path / "event.db"), tmp_path / "pids"
    stuck = "--player", 1, f"pause=600 time=1 pids={asked}"
    with event.running(player("Puppet"), "random", *stuck, "--games", 1) as manager:
        wait_until(asked.exists)
        manager.send_signal(signal.SIGSTOP)
        time.sleep(1.5)
        manager.send_signal(signal.SIGCONT)
        assert manager.wait() == 0
    assert event.endings == [("random", "time")]


def test_a_suspended_arena_gives_the_time_back(tmp_path):
    with ArenaProcess(tmp_path) as arena:
        arena.open("--no-house")
        two = white, black = arena.guest(), arena.guest()
        game = begin(white, black, ruleset="chess", time="600")
        began = time.monotonic()
        play(game, two, ["e2e4", "e7e5"])
        suspend(arena.process, lambda: white.send("play", game, 3, "g1f3", number=2))
        state = black.hear("game", plies=3)
        running = time.monotonic() - began - STALL
    assert state["last"]["seconds"] < running + BEAT
