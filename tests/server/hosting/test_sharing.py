"""No client's work, crash or dropped game costs another client anything."""

import asyncio
import socket
import threading
import time
from types import SimpleNamespace

import pytest

from tests.scripted_engines import scripted
from tests.server.hosting.rig import RANDOM_BOT, bot, searching, until
from tests.support import posix_only
from turnwire.engine import Control, TurnwireError, new_game
from turnwire.engine.records import formats
from turnwire.engine.search import pool
from turnwire.engine.support.signal import Signal
from turnwire.server.hosting import program_pool
from turnwire.server.resumable import PackedGame, ResumableSessions

CHESS = '[bots.chess]\nruleset = "chess"\nlimits = { search-time = 1000, memory = 1 }\n'


@pytest.fixture
def one_thread(monkeypatch):
    for threads in (pool.POOL._timed, pool.POOL._untimed):
        monkeypatch.setattr(threads, "width", 1)
    return lambda: pool.POOL._untimed_runs


@pytest.mark.parametrize("command", ["perft 12", "genmove depth=60"])
async def test_long_work_shares_its_thread(hosted, one_thread, command):
    host = await hosted(CHESS)
    hog, other = await host.typist(), await host.typist()
    hog.send(command)
    await until(one_thread)
    for quick in ("genmove nodes=100", "genmove depth=2", "perft 2"):
        assert (await other.ask(quick)).startswith("= ")
    await until(one_thread)
    assert (await hog.ask("stop")).startswith("= " if "genmove" in command else "? the count was")


async def test_work_that_gives_way_still_ends(monkeypatch):
    monkeypatch.setattr(pool, "_FIRST_TURN", 0.01)
    threads, starts = pool.SearchPool(1), []

    def count(game, signal):
        starts.append(game.play("e2e4"))
        while len(starts) == 1 and not signal.expired():  # the first is long on any machine
            time.sleep(0.001)
        return sum(not (signal.expired() or time.sleep(0.001)) for _ in range(200))

    work = (threads.in_turns(count, new_game("chess"), Signal(), Control()) for _ in range(3))
    assert await asyncio.gather(*work) == [200] * 3
    assert len(starts) > 3


@pytest.mark.parametrize("command", ["perft 12", "genmove depth=60"])
async def test_a_client_that_has_closed_is_found_out(hosted, monkeypatch, command):
    monkeypatch.setattr("turnwire.server.transports.tcp._KEEP_ALIVE_SECONDS", 1000)
    host = await hosted(CHESS)
    with socket.create_connection(("127.0.0.1", host.port)) as client:
        client.sendall(f"{command}\n".encode())
        await until(lambda: pool.POOL._untimed_runs)
    await until(lambda: not (host.host._admission.connections or pool.POOL._untimed_runs))


async def test_a_half_closed_client_gets_just_its_answers(hosted):
    typist = await (await hosted(CHESS)).typist()
    typist.send("name\nreg_genmove time=1\nturn")
    typist.writer.write_eof()
    name, move, turn = (await typist.rest()).split("\n\n")
    assert (name, move[:2], len(move), turn) == ("= Turnwire", "= ", 6, "= white")


@pytest.mark.parametrize("leaves", [True, False])
async def test_loading_a_record_ends_with_its_client_or_its_time(
    hosted, monkeypatch, skip_ahead, leaves
):
    began, ended = threading.Event(), threading.Event()

    def read_for_ever(*arguments, **named):
        try:
            began.set()
            while True:
                time.sleep(0.001)
        finally:
            ended.set()
        yield  # as the real one, it reads nothing until it is asked

    monkeypatch.setattr(formats, "read_records", read_for_ever)
    host = await hosted(RANDOM_BOT + "limits.search-time = 500")
    typist = await host.typist()
    typist.send("load-record e4")
    await until(began.is_set)
    if leaves:
        typist.writer.close()
    else:
        skip_ahead(500)
        assert await typist.reply() == "? replaying the record did not end within 500 seconds"
    await until(ended.is_set)


@posix_only
async def test_a_game_that_crashes_a_program_holds_up_no_other(hosted, monkeypatch):
    monkeypatch.setattr(program_pool, "FIRST_BACK_OFF", 1000)
    monkeypatch.setattr(program_pool, "LONGEST_BACK_OFF", 1000)
    spec = "uci:sh -c 'while read l; do case $l in uci) echo uciok;; isready) echo readyok;; "
    spec += "*h2h4*) exit 1;; go*) echo bestmove e2e4;; esac; done'"
    host = await hosted(bot("frail", spec, "limits.processes = 1"))
    crasher, other = await host.client(), await host.client()
    await crasher.play("h2h4")
    for _ in range(4):
        with pytest.raises(TurnwireError, match="frail has died"):
            await crasher.genmove(time=60)
    assert await other.genmove(time=60) == "e2e4"


def park(kept, address, size=0):
    session = SimpleNamespace(key=None, address=address)
    kept.keep(session)
    kept.park(session, size)
    return session.key


@pytest.mark.parametrize(
    ("limit", "most"), [("max_bytes", 3_100_000), ("max_parked", 3), ("max_per_address", 2)]
)
async def test_an_address_makes_room_from_its_own_kept_games(limit, most):
    kept = ResumableSessions()
    setattr(kept, limit, most)
    modest = park(kept, "modest", 10**6)
    *_, last_but_one, last = (park(kept, "greedy", 10**6) for _ in range(10))
    assert len(kept) == 3
    for key in (modest, last_but_one, last):
        kept.claim(key)
    assert not (kept._parked or kept._bytes)


async def test_kept_games_are_packed_and_counted(hosted):
    host = await hosted("limits.resume-memory = 1\n" + RANDOM_BOT)
    kept, client = host.host._service.resumable, await host.client()
    assert kept.max_bytes == 1 << 20
    await client.call("play-moves", *["g1f3", "g8f6", "f3g1", "f6g8"] * 500)
    position, key = await client.call("position"), (await client.call("session-key"))["key"]
    await client.close()
    await until(lambda: kept._bytes)
    assert 10_000 < kept._bytes["127.0.0.1"] < 20_000 and kept._sessions[key]._game is None
    heir = await host.client()
    await heir.call("resume", key)
    assert await heir.call("position") == position


def test_a_packed_game_keeps_its_options_start_and_colours():
    game = new_game("go size=5 komi=1")
    assert PackedGame.of(game).unpack().history == []
    game.play("A1")
    game = new_game(game.ruleset, position=game.position())
    game.play("B2", "black")
    game.play("C3", "black")
    same = PackedGame.of(game).unpack()
    assert (same.ruleset, same.start, same.history) == (game.ruleset, game.start, game.history)


async def test_a_withdrawn_token_closes_its_sessions(hosted, tmp_path):
    (tmp_path / "tokens").write_text("ann\nbob\n")
    host = await hosted('token-file = "tokens"\n' + bot("slow", scripted("uci", "--delay", 1000)))
    ann, bob = await host.typist(), await host.typist()
    assert await ann.ask("auth ann") == await bob.ask("auth bob") == "="
    ann.send("genmove")
    await until(searching)
    await host.host.apply(host.host.deployment._replace(token="bob"))
    assert await ann.rest() == "? the token has been withdrawn"
    assert await bob.ask("name") == "= Scripted"
