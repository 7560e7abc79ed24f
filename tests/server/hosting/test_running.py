"""`host` and `serve` as processes: signals, logs, and a tournament through trouble."""

import json
import signal
import socket
import ssl
import subprocess
from urllib.parse import urlsplit

import psutil
import pytest

from tests.scripted_engines import behind_a_script, scripted
from tests.server.hosting.rig import (
    DEADLINE,
    RANDOM_BOT,
    WEB,
    Held,
    bot,
    daemon,
    tls_table,
    wait_for,
)
from tests.support import TURNWIRE, serving
from turnwire.clients import BlockingClient
from turnwire.engine import TurnwireError, new_game

TCP = "[tcp]\nport = 0\n"
pytestmark = pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="needs POSIX signals")


def dial(url):
    return socket.create_connection(("127.0.0.1", urlsplit(url).port), DEADLINE)


def hang_up(host, event):
    before = len(host.events(event))
    host.process.send_signal(signal.SIGHUP)
    return wait_for(lambda: host.events(event)[before:])[0]


def test_sigterm_answers_what_was_read_and_leaves_no_child(tmp_path, held):
    text = "limits = { drain-time = 999, handshake-time = 999 }\n"
    text += bot("slow", behind_a_script(held.spec)) + TCP
    with daemon(tmp_path / "bots.toml", text) as host:
        with dial(host.url) as player, dial(host.url) as analyst, dial(host.url) as idler:
            player.sendall(b"genmove time=30\nturn\n")
            analyst.sendall(b"analyze\n")
            wait_for(lambda: held.asked() == 2)
            children = host.children()
            host.process.terminate()
            assert idler.recv(99) == b""
            held.allow(1)
            assert player.makefile().read().endswith("\n\n= black\n\n")
            assert "move=" in analyst.makefile().read()
        assert host.process.wait(DEADLINE) == 0
    assert len(children) >= 4
    assert not [c for c in children if c.is_running() and c.status() != psutil.STATUS_ZOMBIE]


def test_searches_that_outlast_the_drain_answer_early(tmp_path):
    text = "limits.drain-time = 0.1\n[bots.go]\nruleset = 'go size=9'\n" + TCP
    with daemon(tmp_path / "bots.toml", text) as host, dial(host.url) as player:
        player.sendall(b"name\ngenmove time=50\ngenmove time=50\n")
        assert player.recv(99) == b"= Turnwire\n\n"
        host.process.send_signal(signal.SIGINT)
        assert player.makefile().read().split()[::2] == ["=", "="]
        assert host.process.wait(DEADLINE) == 0


def test_sighup_reloads_without_dropping_games(tmp_path):
    path, token, head = tmp_path / "bots.toml", tmp_path / "token", "token-file = 'token'\n" + TCP
    token.write_text("old-secret\nown-secret")
    with daemon(path, head + bot("old", scripted("uci"))) as host:
        playing = BlockingClient(f"{host.url}/old", token="own-secret")
        playing.play("e2e4")
        for faulty, cause in ((head + "[bots.a]\nengin = 1", "engin"), (RANDOM_BOT, "restart")):
            path.write_text(faulty)
            assert cause in hang_up(host, "reload refused")["cause"]
        path.write_text(head + RANDOM_BOT)
        token.write_text("new-secret\nown-secret")
        assert hang_up(host, "reloaded")["bots"] == ["dice"]
        wait_for(lambda: not host.children())
        assert playing.genmove(time=30) and len(playing.call("history")) == 2
        playing.close()
        with pytest.raises(TurnwireError, match="the token is wrong"):
            BlockingClient(host.url, token="old-secret")
        BlockingClient(f"{host.url}/dice", token="new-secret").close()
        assert host.events("connected")[0]["address"] == "127.0.0.1"
        assert "secret" not in json.dumps(host.events())


def test_sighup_renews_the_certificate_on_both_ports(tmp_path, certificates):
    path, head = tmp_path / "bots.toml", RANDOM_BOT + TCP + WEB
    with daemon(path, head + tls_table(certificates[0])) as host:
        path.write_text(head + tls_table(certificates[1]))
        hang_up(host, "reloaded")
        for url in host.events("started")[0]["urls"]:
            served = ssl.get_server_certificate(("127.0.0.1", urlsplit(url).port))
            assert served == certificates[1][0].read_text()


def test_serve_refuses_a_taken_port_and_an_open_door():
    def complaint(*flags):
        done = subprocess.run([TURNWIRE, "serve", *flags], capture_output=True, text=True)
        assert done.returncode and not done.stdout
        return done.stderr

    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"port {port} of 127.0.0.1: address already in use" in complaint("--port", port)
    assert "--allow-anonymous" in complaint("--port", "0", "--host", "0.0.0.0")


def test_serve_speaks_tls_to_connect_and_drains(certificates):
    certificate, key = certificates[0]
    with serving("--token", "sesame", "--cert-file", certificate, "--key-file", key) as served:
        assert served.read_web_address().startswith("https://127.0.0.1:")
        done = subprocess.run(
            [TURNWIRE, "connect", f"tls://127.0.0.1:{served.port}/default"],
            input=b"boardsize 9\nperft 1\n",
            capture_output=True,
            env={"TURNWIRE_TOKEN": "sesame", "TURNWIRE_CA_FILE": certificate},
        )
        assert done.stdout == b"=\n\n= 82\n\n"
        served.process.terminate()
        assert served.process.wait(DEADLINE) == 0


def test_a_tournament_survives_a_broker_restart_and_killed_engines(tmp_path, broker, certificates):
    (tmp_path / "token").write_text("sesame")
    engines = {name: Held(tmp_path, name) for name in ("near", "far")}
    files = {name: "token-file = 'token'\n" + bot(name, e.spec) for name, e in engines.items()}
    engines["near"].allow(1000)

    def hold_after(moves):
        engines["far"].allow(moves)
        wait_for(lambda: engines["far"].asked() > moves)

    with (
        daemon(tmp_path / "near.toml", files["near"] + TCP + tls_table(certificates[0])) as near,
        daemon(tmp_path / "far.toml", files["far"] + broker.table) as far,
    ):
        token, out = f"token-file={tmp_path / 'token'}", tmp_path / "games.db"
        specs = [f"{near.url}/near?{token}&ca-file={certificates[0][0]}", f"{far.url}/far?{token}"]
        flags = "--ruleset chess --games 4 --move-time 40 --random-plies 4 --max-plies 24"
        with subprocess.Popen([TURNWIRE, "match", *specs, *flags.split(), "--out", out]) as match:
            hold_after(3)
            broker.stop()
            broker.start()
            hold_after(6)
            for engine in engines.values():
                psutil.Process(engine.pids()[-1]).kill()
                engine.allow(1000)
            assert match.wait(2 * DEADLINE) == 0
        assert len(far.events("broker connected")) == 2
        assert len(far.events("connected")) == 1, "the session itself outlived the restart"
    assert all(len(engine.pids()) >= 3 for engine in engines.values()), "restarted"
    export = subprocess.check_output([TURNWIRE, "export", out, "--format", "jsonl"])
    games = [json.loads(line) for line in export.splitlines()]
    assert len(games) == 4 and b"sesame" not in out.read_bytes()
    for record in games:
        assert record["reason"] not in ("time", "illegal", "crash", "refused")
        game = new_game("chess")
        for ply, move in enumerate(record["moves"]):
            assert ply < 4 or move == game.legal()[0]  # what the scripted engines play
            game.play(move)
