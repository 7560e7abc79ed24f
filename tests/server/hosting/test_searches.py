"""The limits on searches, the pool of threads, and the pool of programs."""

import asyncio
import os
import sys
import time
from types import SimpleNamespace

import psutil
import pytest

from tests.scripted_engines import scripted
from tests.server.hosting.rig import DEADLINE, bot, searching, until
from tests.support import program
from turnwire.engine import Control
from turnwire.engine.search.pool import POOL, SearchPool
from turnwire.engine.support.signal import Signal
from turnwire.protocol.errors import TurnwireError
from turnwire.server.hosting import bounded, program_pool

GO = '[bots.go]\nruleset = "go size=9"\n'


async def test_every_kind_of_search_ends_at_the_limit(hosted, monkeypatch):
    monkeypatch.setattr(bounded, "OVERRUN", DEADLINE)
    client = await (await hosted(GO + "limits.search-time = 0.1")).client()
    await client.set_option("move-time", 86_400_000)
    for limits in ({"time": 1000}, {"nodes": 10**12}, {}):
        assert await client.genmove(**limits)
    await client.call("set-clock", await client.turn(), remaining=10**6)
    assert await client.genmove()
    with pytest.raises(TurnwireError, match=r"did not end within 0\.1 seconds"):
        await client.perft(12)
    analysis = asyncio.create_task(client.call("analyze"))
    await until(searching)
    await until(lambda: not searching())
    await client.stop()
    assert (await analysis)["nodes"] > 0


async def test_the_limit_does_not_lengthen_a_search(hosted):
    client = await (await hosted(GO + "options.move-time = 50\nlimits.search-time = 999")).client()
    await client.genmove()
    assert (await client.search_info()).seconds < 30


async def test_memory_and_threads_are_limited(hosted):
    client = await (await hosted(GO + "options.threads = 2\nlimits.memory = 4")).client()
    for name, value, most in (("hash", 5, 4), ("threads", 3, 2)):
        with pytest.raises(TurnwireError, match=f"to {most}, not {value}"):
            await client.set_option(name, value)
    await client.set_option("hash", 0)
    await client.genmove(nodes=10)
    assert POOL.searchers._idle[-1].megabytes == 4


async def test_a_program_that_will_not_stop_is_refused(hosted, monkeypatch):
    monkeypatch.setattr(bounded, "OVERRUN", 0.1)
    host = await hosted(bot("slow", scripted("uci", "--delay", 30), "limits.search-time = 0.2"))
    with pytest.raises(TurnwireError, match=r"the limit is 0\.2 s"):
        await (await host.client()).genmove()


def spin(signal, started):
    def work():
        started.append(os.nice(0) if hasattr(os, "nice") else 0)
        while not signal.expired():
            time.sleep(0.001)
        return signal.elapsed()

    return work


@pytest.fixture
async def busy():
    """Occupies a pool of one thread with a search that would never end."""
    pool, controls, tasks = SearchPool(1), [], []

    async def occupy(signal, **kind):
        started = []
        controls.append(Control())
        search = pool.search(spin(signal, started), signal, controls[-1], **kind)
        tasks.append(asyncio.create_task(search))
        await until(lambda: started)
        return started[0]

    yield pool, occupy
    for control in controls:
        control.stop()
    await asyncio.gather(*tasks)


@pytest.mark.parametrize("kind", [{"endless": True}, {"background": True}])
async def test_a_timed_move_does_not_queue_behind_other_work(busy, kind):
    pool, occupy = busy
    await occupy(Signal(hard=1000), **kind)
    signal = Signal(1000, 1000)
    assert await pool.search(lambda: signal.hard, signal, Control()) == 1000


async def test_queueing_is_spent_from_a_moves_time(busy):
    pool, occupy = busy
    await occupy(Signal(1000, 1000))
    signal = Signal(0.2, 0.2)
    assert await pool.search(signal.elapsed, signal, Control()) >= 0.09
    assert signal.hard == 0.2


async def test_moves_that_can_wait_no_longer_take_turns(busy):
    _, occupy = busy
    await occupy(Signal(1000, 1000))
    await occupy(hasty := Signal(0.02, 1000))
    await occupy(Signal(0.02, 1000))
    assert hasty.expired()


async def test_analysis_gives_way_to_a_counted_search(busy):
    pool, occupy = busy
    await occupy(analysis := Signal(), endless=True)
    assert await pool.search(analysis.expired, Signal(), Control())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux gives threads a priority each")
async def test_a_server_weighs_the_loop_then_timed_moves_then_the_rest(busy):
    pool, occupy = busy
    own = os.nice(0)
    pool.share()
    timed, endless = await occupy(Signal(1000, 1000)), await occupy(Signal(), endless=True)
    assert os.nice(0) == own and (own < timed < endless or own > 13)


def pids(path):
    return [int(line) for line in path.read_text().split()]


async def test_many_sessions_share_few_programs(hosted, held):
    host = await hosted(bot("few", held.spec, "limits.processes = 2"))
    clients = [await host.client() for _ in range(8)]
    for client, file in zip(clients, "abcdefgh", strict=True):
        await client.play(f"{file}2{file}4")
    moves = asyncio.gather(*(client.genmove(time=60) for client in clients))
    await until(lambda: held.asked() >= 2)
    held.allow(8)
    await moves
    assert [await client.turn() for client in clients] == ["white"] * 8
    assert len(held.pids()) == 2


async def test_spare_programs_retire(hosted, held, monkeypatch):
    monkeypatch.setattr(program_pool, "IDLE_SECONDS", 0.1)
    host = await hosted(bot("few", held.spec))
    moves = asyncio.gather(*[(await host.client()).genmove(time=60) for _ in range(2)])
    await until(lambda: held.asked() == 2)
    held.allow(1)
    await moves
    started = held.pids()
    assert len(started) == 2
    await until(lambda: sum(map(psutil.pid_exists, started)) == 1)


async def test_a_move_that_finds_no_program_in_time_is_refused(hosted, held):
    host = await hosted(bot("one", held.spec, "limits.processes = 1"))
    first, second = await host.typist(), await host.typist()
    first.send("genmove time=60")
    await until(held.asked)
    refusal = "? every engine process of one is busy: the limit is 1"
    assert await second.ask("genmove time=0.1") == refusal
    held.allow(1)


async def test_analysis_lends_its_program_and_the_wait_is_charged(hosted, tmp_path):
    log = tmp_path / "input"
    host = await hosted(bot("one", scripted("uci", "--log", log), "limits.processes = 1"))
    analyst, player = await host.client(), await host.client()
    analysis = asyncio.create_task(analyst.call("analyze"))
    await until(lambda: "go infinite" in log.read_text())
    await player.genmove(time=50)
    await until(lambda: log.read_text().count("go infinite") == 2)
    await analyst.stop()
    assert (await analysis)["move"]
    assert 25_000 <= int(log.read_text().split("go movetime ")[1].split()[0]) <= 50_000


async def test_one_sessions_options_do_not_reach_another(hosted):
    spec = f"uci:{program('stockfish')}"
    host = await hosted(bot("fish", spec, "limits = { processes = 1, memory = 8 }"))
    meddler, other = await host.client(), await host.client()
    await meddler.set_option("Skill Level", 0)
    [worker] = host.host._bots[0].pool._idle
    for client, skill in ((meddler, 0), (other, 20), (meddler, 0)):
        await client.genmove(depth=1)
        assert (worker.engine.setting("Skill Level"), worker.engine.setting("Hash")) == (skill, 8)
    with pytest.raises(TurnwireError, match="only the operator"):
        await meddler.set_option("Debug Log File", "log")


async def test_a_crashing_program_restarts_ever_more_slowly(hosted, tmp_path, caplog, monkeypatch):
    host = await hosted(bot("frail", scripted("uci", "--crash", 1, "--pid", tmp_path / "pids")))
    client = await host.client()
    for _ in range(2):
        before = time.monotonic()
        with pytest.raises(TurnwireError, match="frail has died"):
            await client.genmove(time=60)
    monkeypatch.setattr(program_pool, "time", SimpleNamespace(monotonic=lambda: before))
    assert [r.back_off for r in caplog.records if r.msg == "engine failed"] == [0, 0.25, 0.5, 1]
    with pytest.raises(TurnwireError, match="frail has died"):
        await client.genmove(time=0.01)
    first, *_, last = (r.cause for r in caplog.records if r.msg == "a client's engine failed")
    assert "out of cheese" in first and "frail keeps failing" in last
    assert len(pids(tmp_path / "pids")) == 4


async def test_a_crash_in_mid_game_costs_no_move(hosted):
    client = await (await hosted(bot("frail", scripted("uci", "--crash", 2)))).client()
    moves = [await client.genmove(time=60) for _ in range(3)]
    assert [ply["move"] for ply in await client.call("history")] == moves
