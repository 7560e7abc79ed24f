"""Rules that are out of scope are refused by name, and no others are."""

import random
import shlex
import subprocess
import sys
import threading
from itertools import count

import pytest

from tests.engine.search.test_plain import Nim
from tests.support import CONNECT_FOUR, TURNWIRE
from turnwire.engine import Option, Outcome, TurnwireError, illegal, new_game
from turnwire.engine.games.go.game import Go
from turnwire.engine.rules import registry, scope, user_rules
from turnwire.engine.rules.ruleset import Ruleset

FOUR = CONNECT_FOUR
DICE = f"""{FOUR}
import random

class Mine(ConnectFour):
    name = "mine"

    def make(self, move):
        super().make(random.choice(self.legal()))
"""
CROWD = f"""{FOUR}
class Mine(ConnectFour):
    name, players = "mine", ("red", "green", "blue")
"""
REFEREE = """
import json, random, sys

for line in sys.stdin:
    command = line.split()[0]
    total = 0 if command != "play" else random.randint(1, 6)
    if command in ("set-ruleset", "play"):
        position = total
    answers = {"turn": sys.argv[1], "legal": "roll", "result": "over=false"}
    answers["rulesets"] = json.dumps([{"name": "mine", "players": sys.argv[1:]}])
    answer = position if command == "position" else answers.get(command, "")
    print(f"= {answer}\\n", flush=True)
"""
MATCH = ["match", "random", "random", "--games", "20", "--nodes", "10", "--out", "event.db"]


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """The probe plays all of its games, however slow the machine is."""
    monkeypatch.setattr(scope, "WAIT_SECONDS", 120)
    monkeypatch.setattr(scope, "WORK_SECONDS", 120)
    monkeypatch.setattr(registry, "_registered", {})
    monkeypatch.setattr(user_rules, "_names", {})


def coin():
    return random.random() < 0.5


class InSetup(Nim):
    def setup(self, position):
        super().setup(str(10 + coin()))


class InMake(Nim):
    def make(self, move):
        super().make("1" if coin() else move)


class InLegal(Nim):
    def legal(self):
        return super().legal()[: 1 + coin()]


class InCheck(Nim):
    def check(self, move):
        if coin():
            raise illegal(move, "the die says no")
        return move


class InOutcome(Nim):
    def outcome(self):
        return super().outcome() and Outcome(self.players[coin()], "toss")


class SeededButRolledByAsking(Nim):
    def setup(self, position):
        super().setup(position)
        self.die = random.Random(1)

    def legal(self):
        return super().legal()[: self.die.randint(1, 3)]


@pytest.mark.parametrize(
    "kind", [InSetup, InMake, InLegal, InCheck, InOutcome, SeededButRolledByAsking]
)
def test_a_die_is_found_wherever_it_is_rolled(kind):
    ruleset = Ruleset(kind)
    for _ in range(2):
        with pytest.raises(TurnwireError, match=r"ruleset nim .* has chance in it") as refusal:
            ruleset.new_game()
        assert refusal.value.code == "unsupported"


class Shuffled(Nim):
    def legal(self):
        return sorted(super().legal(), key=lambda _: random.random())


class Seeded(Nim):
    def setup(self, position):
        super().setup(str(random.Random(1).randint(10, 20)))


class Estimated(InOutcome):
    judged = True


class Raising(Nim):
    def make(self, move):
        raise ZeroDivisionError


class Exiting(Nim):
    def legal(self):
        raise SystemExit(3)


class Refusing(Nim):
    def check(self, move):
        raise illegal(move, "a bug")


class Unending(Nim):
    def make(self, move): ...


class SmallGo(Go):
    options = tuple(o._replace(default=3) if o.name == "size" else o for o in Go.options)


@pytest.mark.parametrize(
    "kind", [Nim, Shuffled, Seeded, Estimated, Raising, Exiting, Refusing, Unending, SmallGo]
)
def test_neither_sound_rules_nor_other_bugs_are_refused(kind):
    assert Ruleset(kind).new_game().history == []


def test_rules_that_hang_are_not_waited_for(monkeypatch):
    monkeypatch.setattr(scope, "WAIT_SECONDS", 0.01)
    let_go = threading.Event()

    class Hanging(Nim):
        def make(self, move):
            let_go.wait()

    assert Ruleset(Hanging).new_game().legal()
    let_go.set()


def test_the_probe_stops_when_its_share_of_the_processor_is_spent(monkeypatch):
    monkeypatch.setattr(scope, "thread_time", count().__next__)
    made = []

    class Counted(Nim):
        def make(self, move):
            made.append(move)

    Ruleset(Counted).new_game()
    assert 0 < len(made) < scope.WORK_SECONDS


def test_options_that_add_chance_or_players_are_refused():
    class Optional(Nim):
        options = (*Nim.options, Option("dice", "bool", False), Option("seats", "int", 2))

        def setup(self, position):
            super().setup(str(10 + (self.settings["dice"] and coin())))
            self.players = ("first", "second", "third")[: self.settings["seats"]]

    ruleset = Ruleset(Optional)
    assert ruleset.new_game().legal()
    with pytest.raises(TurnwireError, match="chance"):
        ruleset.new_game({"dice": True})
    with pytest.raises(TurnwireError, match="has 3 players"):
        ruleset.new_game({"seats": 3})


def test_the_probe_is_made_once_and_spares_our_games_and_workers(monkeypatch, tmp_path):
    probes = []
    monkeypatch.setattr(scope, "find_chance", probes.append)
    for name in ("chess", "go", "belife", "fairy:crazyhouse", "spiel:othello"):
        new_game(name)
    user_rules.load_sources([user_rules.RulesSource("ruleset", str(tmp_path / "four.py"), FOUR)])
    new_game("connect-four")
    assert not probes

    class Started(Nim):
        options = (*Nim.options, Option("start", "int", 0, minimum=0, maximum=959))
        start_option = "start"

    for seed in range(20):
        Ruleset(Started).draw_start({}, random.Random(seed))
    assert len(probes) == 1


def refused(folder, *words):
    done = subprocess.run([TURNWIRE, *words], cwd=folder, input="", capture_output=True, text=True)
    assert done.returncode and not done.stdout and "Traceback" not in done.stderr, done
    assert not (folder / "event.db").exists()
    return done.stderr


@pytest.mark.parametrize(
    "command", [MATCH, ["check"], ["engine"], ["play"], ["train", "--out", "run"]]
)
def test_a_command_refuses_a_file_with_a_die(tmp_path, command):
    (tmp_path / "mine.py").write_text(DICE)
    said = refused(tmp_path, *command, "--ruleset", "mine.py")
    assert "ruleset mine is not played here: it has chance in it" in said


@pytest.mark.parametrize(("text", "reason"), [(DICE, "chance"), (CROWD, "3 players")], ids=range(2))
def test_an_entry_point_is_refused(tmp_path, monkeypatch, text, reason):
    (tmp_path / "my_plug_in.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(registry, "_plug_ins", lambda: {"mine": "my_plug_in:Mine"})
    with pytest.raises(TurnwireError, match=f"ruleset mine is not played here: it has {reason}"):
        new_game("mine")
    del sys.modules["my_plug_in"]


def test_a_file_with_three_players_is_refused_as_it_is_loaded(tmp_path):
    (tmp_path / "mine.py").write_text(CROWD)
    with pytest.raises(TurnwireError, match="ruleset mine is not played here: it has 3 players"):
        user_rules.load_ruleset("mine.py", tmp_path)


@pytest.mark.parametrize(("players", "reason"), [("ab", "chance"), ("abc", "3 players")])
def test_a_referee_is_refused(tmp_path, players, reason):
    spec = "turnwire:" + shlex.join([sys.executable, "-c", REFEREE, *players])
    said = refused(tmp_path, *MATCH, "--referee", spec)
    assert f"ruleset mine is not played here: it has {reason}" in said


def test_what_the_rules_print_in_the_probe_stays_out_of_the_protocol(tmp_path):
    (tmp_path / "mine.py").write_text(
        DICE.replace("random.choice(self.legal())", "print(1) or move")
    )
    words = [TURNWIRE, "engine", "--ruleset", "mine.py"]
    done = subprocess.run(words, cwd=tmp_path, input="turn\n", capture_output=True, text=True)
    assert done.stdout == "= black\n\n"
