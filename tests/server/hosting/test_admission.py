"""Tokens, TLS and the limits on connections."""

import asyncio
import socket
import ssl
import time
from types import SimpleNamespace
from urllib.parse import urlsplit

import aiohttp
import msgpack
import pytest

from tests.server.hosting.rig import RANDOM_BOT, WEB, bot, tls_table, until
from turnwire.protocol.errors import TurnwireError
from turnwire.server.hosting import admission
from turnwire.server.hosting.admission import _network


@pytest.fixture
def guarded(tmp_path):
    (tmp_path / "tokens").write_text("sesame\n\n  second=  \n")
    return 'token-file = "tokens"\n'


async def test_bots_are_listed_and_chosen(hosted):
    host = await hosted(RANDOM_BOT + bot("rook", "random", 'about = "Only chess"'))
    typist = await host.typist()
    listing = (await typist.ask("bots")).splitlines()
    assert listing[1].startswith('name=rook rulesets=chess about="Only chess" search-time=60')
    assert await typist.ask("bot knight") == "? no bot knight; bots: dice, rook"
    assert await typist.ask("bot rook") == "="
    assert await typist.ask("ruleset") == "= name=chess"
    assert await typist.ask("set-ruleset asymmetric-chess") == "? rook plays only chess"


async def test_nothing_works_before_the_token(hosted, guarded):
    typist = await (await hosted(guarded + RANDOM_BOT)).typist()
    for line in ("genmove", "perft 9", "bots", "bot dice", "resume 1", "uci", "xboard"):
        assert (await typist.ask(line)).startswith("? unauthorized")
    for wrong in ("sesam", "sesame2", "SESAME", '""', r'"\ud800"'):
        assert (await typist.ask(f"auth {wrong}")).startswith("? ")
    assert await typist.ask("auth second=") == "="
    assert await typist.ask("perft 1") == "= 20"


async def test_a_client_may_read_the_hosts_own_token_file(hosted, guarded, tmp_path):
    host = await hosted(guarded + RANDOM_BOT)
    assert await (await host.client(f"?token-file={tmp_path / 'tokens'}")).perft(1) == 20


async def test_connections_are_limited_and_told_in_their_dialect(hosted, monkeypatch, skip_ahead):
    monkeypatch.setattr(admission, "_DIALECT_SECONDS", 1000)
    host = await hosted("limits.connections = 1\n" + RANDOM_BOT)
    first = await host.typist()
    await first.ask("name")
    refusal = "too many connections: the limit is 1"
    talker, silent, packer = [await host.typist() for _ in range(3)]
    talker.send("name\ngenmove")
    packer.writer.write(msgpack.packb([0, 7, "name", []]))
    assert await talker.rest() == f"? {refusal}"
    assert msgpack.unpackb(await packer.reader.read()) == [1, 7, ["limit", refusal], None]
    skip_ahead(1000)
    assert await silent.rest() == f"? {refusal}"
    await first.ask("quit")
    assert await (await host.typist()).ask("name") == "= Turnwire"


async def test_an_address_is_limited_across_transports_even_before_tls(hosted, certificates):
    limit = "limits.connections-per-address = 1\n"
    host = await hosted(limit + RANDOM_BOT + WEB + tls_table(certificates[0]))
    context = ssl.create_default_context(cafile=certificates[0][0])
    await host.typist()  # never begins its handshake
    await until(lambda: host.host._admission.connections)
    async with (
        aiohttp.ClientSession() as http,
        http.ws_connect(host.host.urls[1] + "/ws", ssl=context) as ws,
    ):
        assert "from your address: the limit is 1" in await ws.receive_str()


def test_an_ipv6_subscriber_is_one_address():
    assert _network("2001:db8::1") == _network("2001:db8::ffff:2") != _network("2001:db8:0:1::1")
    assert _network("::ffff:192.0.2.1") == "192.0.2.1" != _network("::ffff:192.0.2.2")


async def test_the_handshake_has_a_time(hosted, guarded, skip_ahead):
    host = await hosted(guarded + "limits.handshake-time = 1000\n" + RANDOM_BOT + WEB)
    prompt, slow = await host.typist(), await host.typist()
    browser = await host.typist(urlsplit(host.host.urls[1]).port)
    await prompt.ask("auth sesame")
    await slow.ask("name")
    skip_ahead(1001)
    assert await slow.rest() == "? no auth within the handshake time of 1000 s"
    assert await browser.rest() == ""
    assert await prompt.ask("name") == "= Turnwire"


async def test_idle_clients_go_but_not_while_they_await_a_move(hosted, held, skip_ahead):
    slow = bot("slow", held.spec, "limits.search-time = 9999")
    typist = await (await hosted("limits.idle-time = 100\n" + slow)).typist()
    typist.send("genmove time=999")
    await until(held.asked)
    skip_ahead(200)
    held.allow(1)
    assert (await typist.reply()).startswith("= ")
    skip_ahead(101)
    assert await typist.rest() == "? idle for more than 100 s"


async def test_a_client_that_reads_nothing_is_idle(hosted):
    host = await hosted("limits.idle-time = 0.3\nlimits.command-rate = 99999\n" + RANDOM_BOT)
    with socket.create_connection(("127.0.0.1", host.port)) as deaf:
        deaf.sendall(b"commands\n" * 4000)
        await until(lambda: host.host._admission.connections)
        await until(lambda: not host.host._admission.connections)


async def test_a_flood_is_refused_and_the_session_goes_on(hosted, monkeypatch):
    now = time.monotonic()
    monkeypatch.setattr(admission, "time", SimpleNamespace(monotonic=lambda: now))
    typist = await (await hosted("limits.command-rate = 5\n" + RANDOM_BOT)).typist()
    typist.send("name\n" * 50)
    replies = [await typist.reply() for _ in range(50)]
    assert replies[:5] == ["= Turnwire"] * 5
    assert replies[5:] == ["? too many commands: the limit is 5 a second"] * 45
    now += 0.3
    assert await typist.ask("name") == "= Turnwire"


async def test_a_dropped_game_can_be_resumed_for_a_time(hosted, skip_ahead):
    host = await hosted("limits.resume-time = 1000\n" + RANDOM_BOT)
    first, second, third = [await host.client() for _ in range(3)]
    await first.play("e2e4")
    ticket = await first.call("session-key")
    assert ticket["seconds"] == 1000
    await first.close()
    await second.call("resume", ticket["key"])
    assert await second.call("history") == [{"player": "white", "move": "e2e4"}]
    await second.close()
    await until(lambda: host.host._service.resumable._parked)
    await third.call("name")  # so that the time to greet in is not what runs out
    skip_ahead(1001)
    await until(lambda: not host.host._service.resumable)
    with pytest.raises(TurnwireError, match="expired"):
        await third.call("resume", ticket["key"])


async def test_a_web_page_cannot_drive_the_tcp_port(hosted):
    host = await hosted(RANDOM_BOT + WEB)
    typist = await host.typist()
    for piece in (b"PO", b"ST / HTTP/1.1\r\nHost: x\r\n\r\nname\n"):
        typist.writer.write(piece)
        await asyncio.sleep(0.05)
    answer = await typist.rest()
    assert answer.startswith("HTTP/1.1 400") and answer.endswith(host.host.urls[1])


async def test_tls_carries_a_session_to_its_end(hosted, guarded, certificates):
    host = await hosted(guarded + RANDOM_BOT + tls_table(certificates[0]))
    client = await host.client(f"/dice?ca-file={certificates[0][0]}", token="sesame")
    assert await client.perft(2) == 400
    with pytest.raises(TurnwireError, match="certificate"):
        await host.client(f"?ca-file={certificates[1][0]}", token="sesame")
    assert "needs TLS" in await (await host.typist()).ask("auth sesame")
    typist = await host.typist(ssl=ssl.create_default_context(cafile=certificates[0][0]))
    typist.send("auth sesame\n" + "commands\n" * 200 + "perft 1\nquit")
    assert (await typist.rest()).endswith("= 20\n\n=")


async def test_health_is_open_and_the_rest_needs_the_token(hosted, guarded):
    web = (await hosted(guarded + RANDOM_BOT + WEB)).host.urls[1]
    async with aiohttp.ClientSession() as http:
        async with http.ws_connect(f"{web}/ws") as ws:
            for line, start in (("genmove", "? unauth"), ("auth sesame", "="), ("genmove", "= ")):
                await ws.send_str(line)
                assert (await ws.receive_str()).startswith(start)
            health = await (await http.get(f"{web}/health")).json()
            assert health == {"status": "ok", "connections": 1}
        assert (await http.get(f"{web}/metrics")).status == 401
        page = await http.get(f"{web}/metrics", headers={"Authorization": "Bearer sesame"})
        assert 'turnwire_search_seconds_count{bot="dice"}' in await page.text()


@pytest.mark.skipif(not hasattr(socket, "TCP_LINGER2"), reason="needs Linux")
async def test_a_client_that_exits_does_not_keep_its_search(hosted, monkeypatch):
    monkeypatch.setattr("turnwire.server.transports.tcp._KEEP_ALIVE_SECONDS", 1)
    host = await hosted("limits.search-time = 999\n" + RANDOM_BOT)
    with socket.create_connection(("127.0.0.1", host.port)) as client:
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_LINGER2, -1)  # its system forgets at once
        client.sendall(b"perft 20\n")
    await until(lambda: host.host._admission.connections)
    await until(lambda: not host.host._admission.connections)
