"""The Python client, the native engine specs and the bridge."""

import asyncio
import socket
import subprocess
import sys

import pytest

from tests.support import TURNWIRE, serving
from turnwire.clients import BlockingClient, Client
from turnwire.engine import Clock, Control, Limit, Outcome, TurnwireError, new_game, open_engine

MATE_IN_ONE = "7k/8/6K1/8/8/8/8/R7 w - - 0 1"
# All that SPEC.md demands of an engine.
MINIMAL = """
import sys
for line in sys.stdin:
    number, name, *words = line.split()
    print(line, file=open(sys.argv[1], "a"), end="")
    known = {"set-ruleset": "", "set-position": "", "play": "", "genmove": sys.argv[2], "quit": ""}
    reply = f"={number} {known[name]}" if name in known else f"?{number} unknown command"
    print(reply, end="\\n\\n", flush=True)
"""


@pytest.fixture(scope="module")
def server():
    with serving() as served:
        yield served


@pytest.fixture(params=["msgpack", "text"])
def spec(request, server):
    return server.spec if request.param == "msgpack" else f"turnwire:{TURNWIRE} engine"


async def test_typed_replies(spec):
    async with await Client.connect(spec) as client:
        await client.set_ruleset("belife size=5", max_plies=2, komi=0.5)
        await client.play("w@C3")
        assert (await client.turn(), await client.result()) == ("white", None)
        assert await client.perft(1) == len(await client.legal()) == 121
        await client.set_clock("white", Clock(60, 1))
        move = await client.genmove(nodes=50)
        assert (await client.search_info()).lines[0].moves[0] == move
        await client.undo()
        await client.play("C@a1", "white")
        assert await client.result() == Outcome("white", (await client.call("result"))["reason"])
        assert await client.score() == {"black": 0, "white": 0.5}
        assert len((await client.view())["pieces"]) == 2
        await client.set_ruleset("five-elements")
        await client.set_position("@.A1../..x.F1 - clear:F 3")
        assert (await client.solve())[:2] == ("optimal", ("c2d2", "d2e2"))


async def test_an_error_has_its_code_and_cause(spec):
    async with await Client.connect(spec) as client:
        await client.play("D4")
        with pytest.raises(TurnwireError, match="D4 is illegal: ") as refusal:
            await client.play("D4")
        assert refusal.value.code == "illegal-move"


async def test_analysis_stop_and_cancellation(spec):
    async with await Client.connect(spec) as client:
        await client.set_ruleset("chess")
        async for info in client.analyze(lines=2):
            if len(info.lines) == 2:
                break
        assert [info async for info in client.analyze(depth=3)][-1].depth == 3
        move, _ = await asyncio.gather(client.genmove(time=1000), client.stop())
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(client.perft(30), 0.05)
        assert await client.call("history") == [{"player": "white", "move": move}]


def test_the_blocking_client(spec):
    with BlockingClient(spec) as client:
        client.set_ruleset("chess")
        client.set_position(MATE_IN_ONE)
        assert next(i for i in client.analyze() if i.lines[0].mate).lines[0].moves[0] == "a1a8"
        assert client.genmove(depth=2) == "a1a8"
        assert client.result() == Outcome("white", "checkmate")
    with pytest.raises(TurnwireError, match="closed"):
        client.legal()


async def test_a_native_engine_follows_any_game(spec):
    async with await open_engine(spec, {"seed": 5}) as engine:
        game = new_game("go size=5")
        for move, player in [("A1", "white"), ("B2", "white"), ("C3", "black"), ("D4", "white")]:
            game.play(move, player)
        clocks = dict.fromkeys(game.players, Clock(100))
        for _ in range(3):
            decision = await engine.think(game, Limit(nodes=40, clocks=clocks), Control())
            game.play(decision.move)
        assert decision.info.nodes > 0
        game.undo()
        reports = []
        watched = await engine.think(game, Limit(nodes=40, only=("E1",)), Control(reports.append))
        assert (watched.move, reports[-1].lines[0].moves[0]) == ("E1", "E1")
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(engine.think(game, Limit(time=1000), Control()), 0.05)
        mate = new_game("chess", position=MATE_IN_ONE)
        assert (await engine.think(mate, Limit(depth=2), Control())).move == "a1a8"


@pytest.mark.parametrize("move", ["b2", "A1"])
async def test_a_minimal_engine_is_enough(tmp_path, move):
    (tmp_path / "engine.py").write_text(MINIMAL)
    log, game = tmp_path / "log", new_game("go size=5")
    game.play("A1")
    async with await open_engine(
        f"turnwire:{sys.executable} {tmp_path}/engine.py {log} {move}"
    ) as engine:
        thinking = engine.think(game, Limit(clocks={"white": Clock(30)}), Control())
        if move == "A1":
            with pytest.raises(TurnwireError, match="A1 is illegal") as fault:
                await thinking
            assert fault.value.code == "engine-illegal"
        else:
            assert (await thinking).move == "B2"
    assert "play black A1\n" in log.read_text()
    assert "genmove white time=0.9" in log.read_text()


@pytest.mark.parametrize(
    ("script", "ending"),
    [
        ("boardsize 9\nplay b e5\ngenmove w nodes=99\nturn", "= black\n\n"),
        (f"uci\nposition fen {MATE_IN_ONE}\ngo depth 3\n", "bestmove a1a8\n"),
        ("lz-analyze 1\n", "\n\n"),
    ],
)
def test_connect_passes_every_dialect_and_the_end_of_input(server, script, ending):
    command = [TURNWIRE, "connect", f"{server.spec}/default"]
    assert subprocess.check_output(command, input=script, text=True).endswith(ending)


def test_connect_sends_the_token_and_explains_refusals(tmp_path):
    def connect(address, **environment):
        command = [TURNWIRE, "connect", address]
        done = subprocess.run(
            command, input="name\n", capture_output=True, text=True, env=environment
        )
        return done.stdout if done.returncode == 0 else done.stderr

    (tmp_path / "token").write_bytes("\ufeffa b#c=\r\n".encode())
    with serving("--token", "a b#c=") as guarded, socket.socket() as unused:
        assert connect(guarded.spec, TURNWIRE_TOKEN="a b#c=") == "= Turnwire\n\n"
        assert connect(f"{guarded.spec}?token-file={tmp_path}/token") == "= Turnwire\n\n"
        assert "the token is wrong" in connect(guarded.spec, TURNWIRE_TOKEN="x")
        assert "no bot nobody" in connect(f"{guarded.spec}/nobody", TURNWIRE_TOKEN="a b#c=")
        assert "hunter2" not in connect(f"tcp://me:hunter2@127.0.0.1:{guarded.port}")
        unused.bind(("127.0.0.1", 0))
        assert "Connection refused" in connect(f"tcp://127.0.0.1:{unused.getsockname()[1]}")
