"""`turnwire serve`, from bare sockets."""

import asyncio
import socket
import struct
import time
from concurrent.futures import ThreadPoolExecutor

import msgpack
import psutil
import pytest

from tests.server.hosting.rig import wait_for
from tests.server.peer import RpcPeer, TextPeer
from tests.support import posix_only, serving
from turnwire.engine import TurnwireError, new_game, open_engine
from turnwire.protocol.lines import MAX_MESSAGE


@posix_only
def test_it_listens_on_loopback(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_a_whole_belife_game_in_text(server):
    referee = new_game("belife size=5")
    with TextPeer(server.port) as peer:
        assert peer.ask("set-ruleset belife size=5") == peer.ask("set-option resign false") == "="
        while peer.ask("result") == "= over=false":
            assert peer.ask("legal").split()[1:] == referee.legal()
            referee.play(peer.ask("genmove nodes=100")[2:])
        assert f"over=true winner={referee.outcome().winner or 'none'} " in peer.ask("result")
        assert peer.ask("score") == "= black={black:g} white={white:g}".format(**referee.score())
        assert peer.ask("genmove") == "? the game is over"


def test_a_whole_belife_game_in_msgpack(server):
    referee = new_game("belife size=5")
    with RpcPeer(server.port) as peer:
        peer.call("set-ruleset", "belife", {"size": 5})
        peer.call("set-option", "resign", False)
        while not peer.call("result")["over"]:
            referee.play(peer.call("genmove", {"nodes": 100}))
        assert peer.call("result") == {"over": True, **referee.outcome()._asdict()}
        assert peer.call("score") == referee.score()
        assert peer.call("position") == referee.position()


def test_many_sessions_keep_their_own_games(server):
    def session(size):
        with TextPeer(server.port) as peer:
            peer.send(f"boardsize {size}\ngenmove nodes=20\nundo\nperft 1\n")
            return [peer.reply() for _ in range(4)][-1]

    with ThreadPoolExecutor(20) as threads:
        counts = list(threads.map(session, range(3, 23)))
    assert counts == [f"= {size * size + 1}" for size in range(3, 23)]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"\n# hi\nbot default\n1 name\n2 turn", b"=\n\n=1 Turnwire\n\n=2 black\n\n"),
        (b"bot default\n" + msgpack.packb([0, 1, "turn", []]), b"=\n\n\x94\x01\x01\xc0\xa5black"),
    ],
)
def test_input_may_be_split_at_any_byte(server, data, expected):
    with TextPeer(server.port) as peer:
        for index in range(len(data)):
            peer.send(data[index : index + 1])
            time.sleep(0.002)
        peer.socket.shutdown(socket.SHUT_WR)
        assert peer.file.read() == expected


@pytest.mark.parametrize("opening", ["", "name\n", "auth "])
def test_an_overlong_line_gets_one_error(server, opening):
    with TextPeer(server.port) as peer:
        peer.send(opening + "4 play " + "x" * 5 * MAX_MESSAGE + "\n5 name\n")
        peer.socket.shutdown(socket.SHUT_WR)
        *_, error, name, _ = peer.file.read().decode().split("\n\n")
        assert error.lstrip("?4") == f" a message may hold at most {MAX_MESSAGE} bytes"
        assert name == "=5 Turnwire"


def test_thousands_of_moves_on_one_line(server):
    with TextPeer(server.port) as peer:
        peer.ask("set-ruleset chess")
        moves = "g1f3 g8f6 f3g1 f6g8 " * 2000
        assert peer.ask(f"play-moves {moves} e2e5").startswith("? move 8001: e2e5 is illegal")
        assert peer.ask("history") == "="
        assert peer.ask(f"play-moves {moves}") == "="
        assert peer.ask("position").endswith(" 4001")


def test_bad_msgpack_requests(server):
    with RpcPeer(server.port) as peer:
        peer.send(msgpack.packb([0, 9, "play"]) + msgpack.packb([0, 8, "play", [[1], {}]]))
        assert [peer.message()[1:3][0], peer.message()[2][0]] == [9, "bad-argument"]
        peer.send(msgpack.packb([2, "play", ["D4"]]))
        assert peer.call("turn") == "white"
        peer.send(msgpack.packb([0, 7.0, "perft", [1.0]]))
        assert peer.message() == [1, 7, None, 361]
        peer.send(b"\x94\x00\x06\xa4play" + b"\x91" * 1015 + b"\x01")
        assert peer.message()[2][0] == "bad-argument"
        peer.send(b"\xc1")
        assert peer.message()[2][0] == "bad-argument"
        assert peer.file.read() == b""


def test_live_analysis_in_msgpack(server):
    with RpcPeer(server.port) as peer:
        peer.call("boardsize", 9)
        peer.send(msgpack.packb([0, 5, "analyze", [{"lines": 3, "interval": 0.02}]]))
        while len((event := peer.message())[2]) < 3:
            pass
        assert event[:2] == [2, "info"]
        assert [line["rank"] for line in event[2]] == [1, 2, 3]
        peer.send(msgpack.packb([0, 6, "stop", []]))
        while (reply := peer.message())[0] == 2:
            pass
        assert reply[:3] == [1, 5, None]
        assert peer.message() == [1, 6, None, None]
        assert reply[3]["move"] in peer.call("legal")


def test_stop_ends_only_the_last_search_and_is_then_forgotten(server):
    with TextPeer(server.port) as peer:
        peer.send("boardsize 9\nstop\ngenmove nodes=500\nsearch-info\nperft 30\nstop\n")
        answers = [peer.reply() for _ in range(6)]
        assert answers[3].startswith("= nodes=500 ")
        assert answers[4:] == ["? the count was stopped", "="]


def test_a_remote_client_cannot_read_a_file(server, tmp_path):
    (tmp_path / "a.sgf").write_text("(;GM[1]SZ[9];B[aa])")
    with TextPeer(server.port) as peer:
        assert peer.ask(f"loadsgf {tmp_path}/a.sgf") == "? cannot load file"
        assert "code=forbidden" in peer.ask("last-error")
        assert peer.ask("known_command loadsgf") == "= false"


def test_a_game_is_saved_and_loaded_as_text(server):
    with RpcPeer(server.port) as peer:
        peer.call("set-ruleset", "asymmetric-chess", {"white": "elf"})
        peer.call("genmove", {"depth": 1})
        saved, position = peer.call("record"), peer.call("position")
        peer.call("set-ruleset", "go")
        peer.call("load-record", saved)
        assert (peer.call("position"), peer.call("ruleset")["white"]) == (position, "elf")
        assert peer.call("view", {"ply": 0})["pieces"] != peer.call("view")["pieces"]


def test_a_dropped_game_is_resumed(server):
    with TextPeer(server.port) as first, TextPeer(server.port) as second:
        first.ask("play D4")
        first.ask("set-option skill 3")
        key = first.ask("session-key").split()[1].removeprefix("key=")
        assert second.ask("resume nonsense").startswith("? ")
        assert second.ask(f"resume {key}") == "="
        assert first.file.read() == b""
    with TextPeer(server.port) as third:
        assert third.ask(f"resume {key}") == "="
        assert third.ask("history") == "= player=black move=D4"
        assert "name=skill type=int value=3 " in third.ask("options")


def test_a_token_comes_before_any_dialect():
    with serving("--token", "s3cret") as guarded:
        with TextPeer(guarded.port) as peer:
            for command in ["name", "uci", "auth wrong"]:
                assert peer.ask(command).startswith("? ")
            assert peer.ask("auth s3cret") == "="
            peer.send("uci\n")
            assert peer.line().startswith("id name Turnwire")
        for spec in (guarded.spec, f"{guarded.spec}/default"):
            with pytest.raises(TurnwireError, match="set TURNWIRE_TOKEN"):
                asyncio.run(open_engine(spec))
        with RpcPeer(guarded.port) as peer:
            peer.send(msgpack.packb([0, 1, "name", []]))
            assert peer.message()[2][0] == "unauthorized"
            peer.call("auth", "s3cret")
            assert peer.call("name") == "Turnwire"


def test_a_client_cannot_ask_for_the_whole_machine(server):
    with TextPeer(server.port) as peer:
        assert peer.ask("set-option hash 65536").startswith("? hash must be a whole number from 0")
        assert peer.ask("set-option hash 512") == peer.ask("set-option threads 4") == "="
        assert f'max={max(psutil.cpu_count(), 4)} help="Threads' in peer.ask("options")


def work_done(process):
    return sum(process.cpu_times()[:2])


def falls_idle(process):
    for _ in range(200):
        before = work_done(process)
        time.sleep(0.3)
        if work_done(process) == before:
            return True
    return False


@pytest.mark.parametrize(
    "command",
    [
        *("genmove time=1000", "perft 30", "lz-analyze 100000"),
        pytest.param("perft 30" + "\nname" * 20_000, id="reading has paused"),
    ],
)
def test_a_search_blocks_nobody_and_dies_with_its_connection(server, command):
    process = psutil.Process(server.process.pid)
    with TextPeer(server.port) as searcher, TextPeer(server.port) as other:
        searcher.send(f"name\n{command}\n")
        searcher.reply()
        before = work_done(process)
        wait_for(lambda: work_done(process) > before + 0.1)
        assert other.ask("name") == "= Turnwire"
        searcher.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    assert falls_idle(process)


def test_a_client_that_does_not_read_costs_no_memory(server):
    process = psutil.Process(server.process.pid)
    with TextPeer(server.port) as peer:
        expected = peer.ask("help")
        before = process.memory_info().rss
        peer.socket.settimeout(2)
        with pytest.raises(TimeoutError):
            for _ in range(200):
                peer.send("help\n" * 100_000)
        assert process.memory_info().rss - before < 40 << 20
        peer.socket.settimeout(60)
        assert [peer.reply() for _ in range(500)] == [expected] * 500
