"""Stockfish, Fairy-Max and GNU Go, and our own engine in each of their dialects."""

import asyncio
import socket

import msgpack
import psutil
import pytest

from tests.support import ROOT, TURNWIRE, program, serving
from turnwire.engine import Clock, Control, Limit, TurnwireError, new_game, open_engine
from turnwire.protocol.words import write_fields

MATE_IN_ONE = "r7/8/8/8/8/6k1/8/7K b - - 0 1"
ELF_ORC = "asymmetric-chess white=elf black=orc"


def spec_of(name):
    return {
        "stockfish": lambda: f"uci:{program('stockfish')}",
        "fairymax": lambda: f"cecp:{program('fairymax')}",
        "armies": lambda: (
            f"cecp:{program('fairymax')} 20 {ROOT}/bench/peers/fairymax-asymmetric.ini"
        ),
        "gnugo": lambda: f"gtp:{program('gnugo')} --mode gtp --level 1 --never-resign",
    }.get(name, lambda: f"{name}:{TURNWIRE} engine")()


async def play(engine, game, limit, plies):
    for _ in range(plies):
        if not game.over:
            game.play((await engine.think(game, limit, Control())).move)


@pytest.mark.parametrize("name", ["stockfish", "fairymax", "uci", "cecp", "gtp"])
async def test_positions_limits_analysis_and_cancellation(name):
    async with await open_engine(spec_of(name)) as engine:
        mate = new_game("chess", position=MATE_IN_ONE)
        assert (await engine.think(mate, Limit(depth=3), Control())).move == "a8a1"
        game = new_game("chess")
        clocks = dict.fromkeys(game.players, Clock(1, 0.01))
        for limit in (Limit(time=0.05), Limit(clocks=clocks), Limit(depth=2)):
            await play(engine, game, limit, 2)
        game.undo()
        heard = asyncio.Event()
        control = Control(lambda info: heard.set())
        search = asyncio.create_task(engine.think(game, Limit(endless=True), control))
        await asyncio.wait_for(heard.wait(), 60)
        search.cancel()
        with pytest.raises(asyncio.CancelledError):
            await search
        control = Control(lambda info: info.lines and info.lines[0].moves[1:] and control.stop())
        decision = await engine.think(game, Limit(endless=True), control)
        assert decision.info.nodes and decision.move == decision.info.lines[0].moves[0]


async def test_stockfish_s_options_lines_and_chosen_moves():
    async with await open_engine(spec_of("stockfish"), {"hash": 2, "clear-hash": ""}) as engine:
        kinds = {option.name: option.kind for option in engine.options}
        assert (kinds["Hash"], kinds["Ponder"], kinds["SyzygyPath"]) == ("int", "bool", "text")
        limit = Limit(depth=4, lines=3, only=("a2a3", "b2b3", "h2h4"))
        info = (await engine.think(new_game("chess"), limit, Control())).info
        assert {line.moves[0] for line in info.lines} == set(limit.only)
        assert info.depth == 4 and all(line.score is not None for line in info.lines)


@pytest.mark.parametrize("name", ["armies", "uci", "cecp"])
async def test_other_armies_from_the_start_and_from_a_position(name):
    async with await open_engine(spec_of(name)) as engine:
        game = new_game(ELF_ORC)
        await play(engine, game, Limit(depth=2), 21)
        game = new_game(ELF_ORC, position=game.position())
        await play(engine, game, Limit(depth=2), 6)
        await play(engine, new_game("asymmetric-chess"), Limit(depth=2), 2)


@pytest.mark.parametrize("name", ["uci", "cecp"])
async def test_our_engine_is_told_the_optional_rules(name):
    async with await open_engine(spec_of(name)) as engine:
        for ruleset in (f"{ELF_ORC} setup=free", "asymmetric-chess setup=free", "chess"):
            await play(engine, new_game(ruleset), Limit(depth=1), 4)


async def test_gnu_go_takes_handicaps_and_positions_and_scores():
    async with await open_engine(spec_of("gnugo")) as engine:
        empty = new_game("go size=9")
        handicap = empty.arrange({"black": ["C3", "G7"]}, "white", handicap=2)
        both = empty.arrange({"black": ["C3"], "white": ["G7", "A1"]}, "black")
        for position in (handicap, both):
            await play(engine, new_game("go size=9", position=position), Limit(time=1), 4)
        game = new_game("go size=5 komi=0.5")
        await play(engine, game, Limit(), 100)
        assert (await engine.end_game(game, game.outcome()))[:2] in ("B+", "W+")
        with pytest.raises(TurnwireError, match="cannot play belife"):
            engine.require(new_game("belife"), Limit())


def kill_engine(served, name):
    (engine,) = (
        child for child in psutil.Process(served.process.pid).children() if name in child.name()
    )
    engine.kill()


def in_text(wire, command, named):
    wire.write(f"{command} {write_fields(named)}\n".encode())
    reply, _ = wire.readline().decode(), wire.readline()
    assert reply.startswith("= "), reply
    return reply[2:].strip()


def in_msgpack(wire, command, named):
    wire.write(msgpack.packb([0, 1, command, [named] if named else []]))
    _, _, error, result = next(msgpack.Unpacker(wire))
    assert error is None
    return result


@pytest.mark.parametrize("call", [in_text, in_msgpack])
@pytest.mark.parametrize(("name", "ruleset"), [("stockfish", "chess"), ("gnugo", "go size=9")])
def test_a_native_client_outlives_the_engine_that_serves_it(name, ruleset, call):
    game, limit = new_game(ruleset), {"depth": 4} if name == "stockfish" else {}
    with (
        serving("--engine", spec_of(name), "--ruleset", ruleset) as served,
        socket.create_connection(("127.0.0.1", served.port), timeout=60) as connection,
        connection.makefile("rwb", buffering=0) as wire,
    ):
        for turn in range(6):
            game.play(call(wire, "genmove", limit))
            if turn == 2:
                kill_engine(served, name)
        assert call(wire, "position", {}) == game.position()


def test_a_cecp_client_outlives_the_stockfish_that_serves_it():
    with (
        serving("--engine", spec_of("stockfish")) as served,
        socket.create_connection(("127.0.0.1", served.port), timeout=60) as connection,
        connection.makefile("rw") as wire,
    ):
        game = new_game("chess")
        print("xboard\nprotover 2\noption Skill Level=5\nnew\npost\nsd 4", file=wire)
        for turn in range(4):
            print("usermove", game.play(game.legal()[0]), file=wire, flush=True)
            game.play(next(line for line in wire if line.startswith("move ")).split()[1])
            if turn == 1:
                kill_engine(served, "stockfish")
