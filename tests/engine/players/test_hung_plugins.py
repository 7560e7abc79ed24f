"""A plug-in that never answers loses its own games, and nothing else."""

import asyncio
import sys
import threading
import time

import pytest

from tests.clients.tournament.helpers import Event
from tests.server.hosting.rig import until
from turnwire.engine import (
    Control,
    Decision,
    Engine,
    Limit,
    Option,
    TurnwireError,
    new_game,
)
from turnwire.engine.players import plugin
from turnwire.engine.players.spec import create_engine, start_engine
from turnwire.engine.support.threads import background, loop_thread

HERE = f"python:{__name__}"
SLEEPERS = "python:tests.engine.players.sleepers"
let_go = threading.Event()
inside = []


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(loop_thread, "GRACE", 0.05)
    let_go.clear()
    yield
    let_go.set()


async def hosted(spec, settings=None):
    """As a server or a match opens it."""
    return await start_engine(create_engine(spec), settings or {})


def spins(game, limit):
    try:
        inside.append(game)
        while True:
            pass
    finally:
        inside.pop()


async def blocks(game, limit):
    spins(game, limit)


class Moody(Engine):
    """Blocks its loop, unless a move has been played."""

    options = (Option("reply", "text"),)

    async def think(self, game, limit, control):
        if not game.history:
            spins(game, limit)
        return Decision(self.setting("reply"))


@pytest.mark.parametrize("name", ["sleeps", "Dormant"])
def test_it_loses_every_game(name, tmp_path):
    event = Event(tmp_path / "event.db")
    times = "--player", 1, "move-time=0.01", "--player", 2, "name=sound move-time=60"
    players = f"{SLEEPERS}:{name}", f"{SLEEPERS}:sound"
    event.run(*players, "--games", 24, "--concurrency", 4, *times)
    assert event.endings == [("sound", "time")] * 24


@pytest.mark.parametrize("name", ["spins", "blocks", "Moody"])
async def test_it_is_interrupted_once_nobody_waits(name):
    async with await hosted(f"{HERE}:{name}") as engine:
        thinking = asyncio.create_task(engine.think(new_game("chess"), Limit(), Control()))
        await until(lambda: inside)
        thinking.cancel()
        await until(lambda: not inside)


async def test_one_that_was_late_is_made_again_with_its_options(monkeypatch):
    monkeypatch.setattr(plugin, "_GRACE", 0.01)
    game = new_game("chess")
    async with await hosted(f"{HERE}:Moody", {"reply": "e7e5"}) as engine:
        with pytest.raises(TurnwireError, match="Moody did not answer") as caught:
            await engine.think(game, Limit(time=0.01), Control())
        assert caught.value.code == "engine-timeout"
        game.play("e2e4")
        assert (await engine.think(game, Limit(), Control())).move == "e7e5"


async def test_code_that_keeps_hanging_cannot_take_every_thread(monkeypatch):
    monkeypatch.setattr(background, "MOST_STUCK", 2)
    began = []
    for count in (1, 2):
        call = background.run_in_thread(lambda: (began.append(1), let_go.wait()), "it")
        call = asyncio.create_task(call)
        await until(lambda count=count: len(began) == count)
        call.cancel()
        await asyncio.wait([call])
    with pytest.raises(TurnwireError, match="it has hung 2 times"):
        await background.run_in_thread(int, "it")
    assert await background.run_in_thread(int, "another") == 0


async def test_an_import_is_let_finish(tmp_path, monkeypatch):
    (tmp_path / "slow_to_load.py").write_text(
        f"from {__name__} import inside, let_go\ninside.append(1)\nlet_go.wait()\ninside.pop()"
    )
    monkeypatch.syspath_prepend(tmp_path)
    call = background.run_in_thread(
        lambda: (__import__("slow_to_load"), time.sleep(0.1)), "an import"
    )
    call = asyncio.create_task(call)
    await until(lambda: inside)
    call.cancel()
    await asyncio.wait([call])
    let_go.set()
    await until(lambda: not inside)
    assert sys.modules.pop("slow_to_load")
