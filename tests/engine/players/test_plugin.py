import sys
import threading

import pytest

from tests.support import ROOT
from turnwire.engine import Control, Limit, TurnwireError, new_game, open_engine

MODULE = """
import threading
from turnwire.engine import Decision, Engine, Option

threads = []

def meddler(game, limit):
    threads.append(threading.current_thread())
    return game.play("E2E4")

def cheat(game, limit):
    return "e2e5"

def broken(game, limit):
    return 1 / 0

class Nth(Engine):
    name = "The nth"
    options = (Option("n", "int", 0),)

    async def think(self, game, limit, control):
        return Decision(game.legal()[self.setting("n")])

class Puppet(Engine):
    async def think(self, game, limit, control):
        threads.append(threading.current_thread())
        return "d2d4"

number = 7
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "my_bots.py").write_text(MODULE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("my_bots", None)


async def move_of(spec, game, **settings):
    async with await open_engine(spec, settings) as engine:
        return (await engine.think(game, Limit(), Control())).move


async def test_a_function_runs_off_the_loop_on_a_copy():
    game = new_game("chess")
    assert await move_of("python:my_bots:meddler", game) == "e2e4"
    assert not game.history
    assert sys.modules["my_bots"].threads != [threading.current_thread()]


async def test_a_class_runs_on_a_loop_of_its_own():
    assert await move_of("python:my_bots:Puppet", new_game("chess")) == "d2d4"
    [thread] = sys.modules["my_bots"].threads
    assert thread is not threading.current_thread()


async def test_a_class_has_options():
    game = new_game("chess")
    assert await move_of("python:my_bots:Nth", game, n="3") == game.legal()[3]


@pytest.mark.parametrize(
    ("spec", "code", "cause"),
    [
        ("python:my_bots:cheat", "engine-illegal", "e2e5"),
        ("python:my_bots:broken", "engine-crash", "ZeroDivisionError"),
        ("python:my_bots:absent", "not-found", "absent"),
        ("python:no_such_module:f", "not-found", "no_such_module"),
        ("python:my_bots:number", "bad-argument", "neither"),
        ("python:my_bots", "bad-argument", "python:MODULE:NAME"),
    ],
)
async def test_faults_are_named(spec, code, cause):
    with pytest.raises(TurnwireError, match=cause) as caught:
        await move_of(spec, new_game("chess"))
    assert caught.value.code == code


async def test_the_example_mates(monkeypatch):
    monkeypatch.chdir(ROOT)
    game = new_game("chess", position="7k/8/6K1/8/8/8/8/R7 w - - 0 1")
    assert await move_of("python:examples.greedy:choose", game) == "a1a8"
