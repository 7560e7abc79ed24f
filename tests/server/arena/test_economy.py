"""What a move and a visit may cost an arena: no task, few packets, and no cycle left behind."""

import asyncio
import gc
import json
from contextlib import AsyncExitStack
from urllib.parse import urlsplit

import numpy as np
import pytest
from aiohttp import ClientSession

from tests.server.arena.rig import MATE
from tests.server.hosting.rig import Typist, until
from turnwire.server.arena import host as hosting
from turnwire.server.arena.fast_json import to_json
from turnwire.server.arena.frontends import tcp_gate
from turnwire.server.arena.plan import ArenaPlan
from turnwire.server.hosting import admission
from turnwire.server.hosting.bots import BotPlan
from turnwire.server.hosting.deployment import Deployment, Endpoint, Listeners
from turnwire.server.hosting.limits import ARENA_HOST_LIMITS
from turnwire.server.transports.tcp import TcpClient


@pytest.fixture
async def host(tmp_path, monkeypatch):
    async def leave_the_collector_alone(*_):
        pass

    monkeypatch.setattr(hosting, "collect_garbage", leave_the_collector_alone)
    monkeypatch.setattr(hosting.sys, "setswitchinterval", lambda seconds: None)
    monkeypatch.setattr(admission, "_LINGER_SECONDS", 0)
    listeners = Listeners(Endpoint(port=0), Endpoint(port=0))
    deployment = Deployment([BotPlan("default")], listeners, ARENA_HOST_LIMITS, None)
    host = hosting.ArenaHost(deployment, ArenaPlan(db=tmp_path / "arena.db"), lambda app: None)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(host.close)
        await host.start()
        yield host


async def dial(host):
    return Typist(*await asyncio.open_connection("127.0.0.1", urlsplit(host.urls[0]).port))


async def begin(host):
    white, black = players = [await dial(host), await dial(host)]
    for player in players:
        await player.ask("arena-resume")
    game = (await white.ask("arena-seek ruleset=chess time=600 colour=white"))[2:]
    await black.ask(f"arena-accept {game}")
    for player in players:
        await player.ask(f"arena-watch {game}")
        player.send("arena-listen")
    return game, players


async def play(game, players, ply):
    """Plays a move of the mate, and waits until both players have heard of it."""
    players[ply % 2].send(f"arena-play {game} {ply + 1} {MATE[ply]}\narena-listen")
    for player in players:
        await player.reader.readuntil(b'"plies":%d' % (ply + 1))


async def test_a_move_takes_one_write_to_each_client_and_no_task_of_its_own(host, monkeypatch):
    def note_task(loop, work, **how):
        tasks.append(work.__qualname__)
        return asyncio.Task(work, loop=loop, **how)

    game, players = await begin(host)
    await play(game, players, 0)
    tasks, writes, write = [], [], TcpClient.write
    monkeypatch.setattr(TcpClient, "write", lambda *call: (writes.append(call[1]), write(*call)))
    asyncio.get_running_loop().set_task_factory(note_task)
    await play(game, players, 1)
    [event, replies] = writes
    assert json.loads(event)["last"]["move"] == MATE[1]
    assert replies == b"\n=\n\n=\n" + event  # The stream ends, the move is taken, a stream begins.
    assert {name for name in tasks if not name.startswith("ArenaStore.")} == set()


async def test_a_move_is_refused_once_the_arena_is_stopping(host):
    game, (white, _) = await begin(host)
    await host._arena.stop()
    white.send(f"arena-play {game} 1 e2e4")
    await white.reader.readuntil(b"\n\n? the arena is stopping\n\n")


async def test_games_and_clients_that_have_gone_leave_no_cycles(host):
    async def visit():
        game, players = await begin(host)
        async with ClientSession() as web, web.ws_connect(f"{host.urls[1]}/ws") as spectator:
            await spectator.send_str(f"arena-watch {game}\narena-listen")
            await spectator.receive_str()
            players[1].send(f"arena-play {game} 1 e7e5\narena-listen")
            await players[1].reader.readuntil(b"white's turn")
            for ply in range(len(MATE)):
                await play(game, players, ply)
            while "checkmate" not in await spectator.receive_str():
                pass
        assert alive() == kinds
        for player in players:
            player.writer.close()

    def alive():
        return kinds & {type(one).__name__ for one in gc.get_objects()}

    kinds = {"Member", "ArenaSession", "Session", "TextFrontend", "AdmittedConnection"}
    gc.freeze()  # This hides whatever other tests have left.
    gc.disable()
    try:
        await visit()
        kinds |= {"LiveGame", "Contest"}
        await until(lambda: not alive())
    finally:
        gc.enable()
        gc.unfreeze()


async def test_connections_wait_their_turn_and_the_abandoned_are_turned_away(host, monkeypatch):
    monkeypatch.setattr(tcp_gate, "_MOST_HALF_CLOSED", 2)
    gate, opened = host._gate, asyncio.Event()
    holder = asyncio.create_task(gate.queue.run("another", opened.wait))
    half_closed = await dial(host)
    half_closed.send("name")
    half_closed.writer.write_eof()
    patient, abandoned = await dial(host), await dial(host)
    patient.send("name")
    await until(lambda: gate.waiting.by_address["127.0.0.1"] == 3)
    abandoned.writer.write_eof()
    assert await abandoned.rest() == "? too many connections are waiting to be let in"
    assert not host._admission.connections
    opened.set()
    await holder
    assert [await half_closed.rest(), await patient.reply()] == ["= Turnwire"] * 2
    assert not gate.waiting.by_address


@pytest.mark.parametrize("size", [125, 126, 65535, 65536])
async def test_a_frame_of_each_form_of_length_arrives_as_valid_text(host, size):
    async with ClientSession() as web, web.ws_connect(f"{host.urls[1]}/ws") as socket:
        [connection] = await until(lambda: host._admission.connections)
        connection.write(b"\xff" + b"x" * (size - 3))
        assert await socket.receive_str() == "\ufffd" + "x" * (size - 3)


@pytest.mark.parametrize("value", ["é\u2028", "\ud800", np.float64(0.5), np.str_("a1"), (1, None)])
def test_quick_json_is_what_the_standard_library_writes(value):
    assert to_json({"key": value}).decode() == json.dumps({"key": value}, separators=(",", ":"))
