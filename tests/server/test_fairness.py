"""No client's input holds the event loop, or memory, for long. Work is counted, not timed."""

import asyncio
import threading

import msgpack
import pytest

from tests.server.wire import Wire
from turnwire.engine import Control, Game, Info
from turnwire.engine.rules import replay
from turnwire.engine.search.control import ReportRelay
from turnwire.protocol.words import MAX_WORDS
from turnwire.server import frontend


class Tally(Game):
    """Plain Python, with no `copy` or `unmake` of its own."""

    name, made, turn, quick = "tally", 0, "black", True

    def make(self, move):
        Tally.made += 1

    def legal(self):
        return ["x"]

    def setup(self, position): ...
    def position(self): ...
    def outcome(self): ...
    def view(self): ...


@pytest.mark.parametrize(("token", "opening"), [("t", b""), (None, b""), (None, b"turn\n")])
async def test_a_flood_of_comments_waits_its_turn(token, opening):
    wire = Wire(token)
    wire.connection.feed(opening + (b"#" * 99 + b"\n") * 2000 + b"auth t\n1 name\n")
    assert b"Turnwire" not in wire.output and not wire.reading
    assert (await wire.finish()).endswith(b"=1 Turnwire\n\n")
    assert wire.reading


async def test_pipelined_commands_give_way(monkeypatch):
    monkeypatch.setattr(frontend, "TURN_SECONDS", -1)
    wire = Wire()
    for _ in range(3):
        wire.connection.feed(b"name\nname\n")
    assert wire.output.count(b"Turnwire") == 1
    assert (await wire.finish()).count(b"Turnwire") == 6


@pytest.mark.parametrize("command", ["undo", "play-moves x", "view ply=50", "perft 0", "record"])
async def test_a_plain_ruleset_is_replayed_in_slices(command, monkeypatch):
    monkeypatch.setattr(replay, "TURN_SECONDS", -1)
    wire = Wire()
    game = wire.connection.session.game = Tally()
    for _ in range(50):
        game.play("x")
    Tally.made = 0
    wire.connection.feed(f"{command}\n".encode())
    for _ in range(5):
        await asyncio.sleep(0)
    assert 0 < Tally.made <= 5
    await wire.finish()
    assert Tally.made >= 49


@pytest.mark.parametrize(
    "request_",
    [
        b"play-moves " + b"x " * (MAX_WORDS + 1),
        b'play-moves "x" ' + b"x " * MAX_WORDS,
        msgpack.packb([0, 1, "play-moves", [1] * (MAX_WORDS + 1)]),
        msgpack.packb([0, 1, "analyze", [{"only": [1] * (MAX_WORDS + 1)}]]),
    ],
    ids=["bare", "quoted", "params", "list"],
)
async def test_too_many_words_are_refused(request_):
    assert b"at most 131072 words" in await Wire().finish(request_)


async def test_a_long_history_is_written_whole():
    moves = b"g1f3 g8f6 f3g1 f6g8 " * 1000
    output = await Wire().finish(b"set-ruleset chess\nplay-moves " + moves + b"\nhistory\nturn")
    assert output.count(b"move=") == 4000 and output.endswith(b"f6g8\n\n= white\n\n")


async def test_bad_searchmoves_do_not_flood_the_gui():
    moves = b" ".join(b"m%d" % number for number in range(5000))
    output = await Wire().finish(b"uci\ngo searchmoves a2a3 " + moves)
    assert output.count(b"info string") == 256 and output.endswith(b"bestmove a2a3\n")


async def test_short_commands_cannot_pile_up_behind_an_endless_search():
    wire = Wire()
    wire.connection.feed(b"uci\ngo infinite\n" + b"debug\n" * 20_000)
    await wire.until(b"bestmove")
    await wire.finish()


async def test_a_gui_that_was_behind_gets_its_readyok_during_the_search():
    wire = Wire()
    wire.connection.feed(b"uci\ngo infinite\nisready\n")
    await wire.until(b"readyok")
    wire.connection.set_writable(False)
    wire.connection.feed(b"isready\n")
    assert wire.output.count(b"readyok") == 1
    wire.connection.set_writable(True)
    assert wire.output.count(b"readyok") == 2 and b"bestmove" not in wire.output
    await wire.finish()


async def test_reports_do_not_pile_up_while_a_write_holds_the_loop():
    seen = []
    relay = ReportRelay(Control(seen.append))
    search = threading.Thread(target=lambda: [relay.send(Info(n)) for n in range(5000)])
    search.start()
    search.join()
    await asyncio.sleep(0)
    assert [info.nodes for info in seen] == list(range(5000 - 128, 5000))
