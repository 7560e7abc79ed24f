"""When the rules fail nobody is blamed, and no player can make it look as if they had."""

import shlex
import sys
import time

import pytest

from tests.clients.tournament.helpers import Event, player
from tests.server.arena.rig import ArenaProcess, until
from tests.support import ROOT, TURNWIRE, posix_only

RACE = """
import random, sys, time
from turnwire.engine import Game, Outcome

class Race(Game):
    name = "race-{name}"
    def setup(self, position):
        self.total = int(position or 0)
    def position(self):
        return str(self.total)
    @property
    def turn(self):
        return self.players[len(self.history) % 2]
    def legal(self):
        return [] if self.over or self.total < 0 else [str(self.total + 1)]
    def check(self, move):
        {check}
        return super().check(move)
    def make(self, move):
        self.total = int(move)
        if len(self.history) >= 4:
            {late}
    def outcome(self):
        return Outcome(getattr(self, "winner", "black"), "line") if len(self.history) > 9 else None
    def view(self):
        raise NotImplementedError
"""
PUPPET = player("Puppet")
LOOKER = "python:tests.engine.driver.plugins:looks_ahead"
VOID = (None, "refused")


@pytest.fixture
def event(tmp_path):
    return Event(tmp_path / "event.db")


def race(folder, late="pass", check="pass"):
    name = folder.name.lower().replace("_", "-")
    (folder / "race.py").write_text(RACE.format(name=name, late=late, check=check))
    return "--ruleset", folder / "race.py"


@pytest.mark.parametrize("spec", ["random", "builtin", PUPPET])
@pytest.mark.parametrize("late", ["1 / 0", "sys.exit(0)"])
def test_rules_that_raise_void_the_game(event, tmp_path, spec, late):
    error = event.refusal(spec, "random", *race(tmp_path, late), "--nodes", 50)
    assert "2 games are void" in error and ("ZeroDivisionError" in error or "SystemExit" in error)
    assert event.endings == [VOID] * 2
    assert [game.result.culprit for game in event.games] == [None] * 2


@pytest.mark.parametrize("spec", ["random", "builtin", PUPPET])
@pytest.mark.parametrize(
    ("late", "cause"), [("self.total = -1", "no legal move"), ("self.winner = 'Bob'", "no player")]
)
def test_rules_that_make_no_sense_void_the_game(event, tmp_path, spec, late, cause):
    error = event.refusal(spec, spec, *race(tmp_path, late), "--nodes", 50)
    assert cause in error or spec == "random"
    assert event.endings == [VOID] * 2


def test_a_plug_in_that_tries_a_faulty_move_is_not_blamed(event, tmp_path):
    assert "ZeroDivisionError" in event.refusal(LOOKER, LOOKER, *race(tmp_path, "1 / 0"))
    assert event.endings == [VOID] * 2


def test_rules_that_fail_only_in_a_plug_ins_process_void_the_game(event, tmp_path):
    rules = race(tmp_path, "1 / ('isolated' not in sys.argv[0])")
    assert "ZeroDivisionError" in event.refusal(PUPPET, "random", *rules)
    assert event.endings == [VOID] * 2


@pytest.mark.parametrize("late", ["1 / 0", "sys.exit(0)", "import os; os._exit(0)"])
def test_rules_that_fail_in_an_opening_are_no_success(tmp_path, late):
    line = "match", "random", "random", *race(tmp_path, late), "--random-plies", 8, "--out", "x.db"
    done = ArenaProcess(tmp_path).run(*map(str, line))
    assert done.returncode == 1
    assert done.stderr.startswith("Error: ") and "Traceback" not in done.stderr


def test_slow_rules_cost_a_plug_in_no_time(event, tmp_path):
    """Its process plays each ply and replays the game for its copy: five checks in all."""
    slow = "time.sleep(0.5 * ('isolated' in sys.argv[0]))"
    began, plan = time.monotonic(), ("--time", 600, "--games", 1, "--max-plies", 2)
    event.run("random", PUPPET, *race(tmp_path, check=slow), *plan)
    assert event.games[0].notes[1].seconds < time.monotonic() - began - 2.5


def test_a_die_that_only_shows_in_a_real_game_is_not_an_illegal_move(event, tmp_path):
    late = "self.total += random.randrange(10**9) * (Path(__file__).with_name('event.db').exists())"
    rules = race(tmp_path, f"from pathlib import Path; {late}")
    assert "chance" in event.refusal(PUPPET, PUPPET, *rules)
    assert event.endings == [VOID] * 2


def test_an_event_stops_when_game_after_game_is_void(event, tmp_path):
    error = event.refusal("random", "random", *race(tmp_path, "1 / 0"), "--sprt", "0,5")
    assert "10 games in a row are void" in error
    assert len(event.games) == 10


def test_nonsense_that_trips_the_rules_is_still_an_illegal_move(event, tmp_path):
    cheat = "--player", 1, "name=cheat moves=nonsense"
    event.run(PUPPET, "random", *race(tmp_path, check="int(move)"), *cheat)
    assert event.endings == [("random", "illegal")] * 2


def test_slow_rules_cost_no_player_its_time(event, tmp_path):
    """The move is checked three times, for a second each. The first is on the mover's clock."""
    slow = "time.sleep(Path(__file__).with_name('event.db').exists())"
    rules = race(tmp_path, check=f"from pathlib import Path; {slow}")
    (tmp_path / "first.py").write_text(
        "import sys\nfor line in sys.stdin:\n"
        "    n, command = line.split()[:2]\n"
        "    known = command in ('set-ruleset', 'genmove')\n"
        "    print(f'={n} 1' if known else f'?{n} unknown command', end='\\n\\n', flush=True)\n"
    )
    began, engine = time.monotonic(), f"turnwire:{sys.executable} {tmp_path / 'first.py'}"
    event.run(engine, "random", *rules, "--time", 600, "--games", 1, "--max-plies", 1)
    assert event.games[0].notes[0].seconds < time.monotonic() - began - 3


@posix_only
def test_a_referee_that_exits_on_a_legal_move_blames_nobody(event, tmp_path):
    script = tmp_path / "referee"
    engine = [TURNWIRE, "engine", "--ruleset", ROOT / "examples/connect-four/connect_four.py"]
    frail = f'case "$l" in play*) [ -e {event.path} ] && exit;; esac'
    relay = f'while read -r l; do {frail}; echo "$l"; done'
    script.write_text(f"#!/bin/sh\n{relay} | {shlex.join(map(str, engine))}\n")
    script.chmod(0o755)
    line = ["match", "random", "random", "--referee", f"turnwire:{script}", "--out", event.path]
    done = ArenaProcess(tmp_path).run(*map(str, line))
    assert done.returncode == 1 and "the referee" in done.stderr
    assert event.endings == [VOID] * 2


def test_rules_that_fail_in_the_arena_void_the_game(tmp_path):
    with ArenaProcess(tmp_path) as arena:
        rules = map(str, race(tmp_path, "1 / 0"))
        arena.open(*rules, settings="[arena.house.h]\nengine = 'random'")
        ann = arena.person("Ann")
        [ladder] = [one["name"] for one in ann.ask("lobby")["ladders"]]
        game = ann.ask("seek", ladder=ladder, rated=True, to="h", colour="white")
        ann.hear("began")
        for ply in (2, 4):
            until(lambda ply=ply: ann.state(game)["plies"] == ply - 1)
            ann.ask("play", game, ply, str(ply))
        state = until(lambda: (state := ann.state(game))["phase"] == "over" and state)
    assert (state["result"]["reason"], state["changes"]) == ("refused", {})
