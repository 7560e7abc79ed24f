"""Rules that are not `quick` never run on the event loop, and hold up only their own client."""

import asyncio
import threading

import pytest

from tests.scripted_engines import scripted
from tests.server.hosting.rig import until
from tests.server.wire import Wire
from turnwire.engine import Control, Game, Limit, TurnwireError, new_game
from turnwire.engine.games.chess.game import Chess
from turnwire.engine.games.go.game import Go
from turnwire.engine.rules import asking
from turnwire.engine.search import pool
from turnwire.engine.support.signal import Signal
from turnwire.protocol.table import COMMANDS
from turnwire.server.handlers.registry import HANDLERS
from turnwire.server.service import Bot
from turnwire.server.session import Session

RULES = "setup position legal make unmake outcome view check score explain play_as facing copy san"
RULES += " read_san captures groups stones arrange handicap_points"


def watched(kind, on_loop):
    """A subclass, as a plug-in would write one, that notes which rules the loop calls."""

    def watch(name):
        def method(self, *arguments, **named):
            if threading.current_thread() is threading.main_thread():
                on_loop.append(name)
            return getattr(kind, name)(self, *arguments, **named)

        return method

    members = {name: watch(name) for name in RULES.split() if hasattr(kind, name)}
    over = watch("outcome") if kind is Chess else watch("legal")
    members["over"] = property(lambda self: (over(self), kind.over.fget(self))[1])
    return type("Watched", (kind,), members)


NATIVE = """boardsize 7
fixed_handicap 2
clear_board
place_free_handicap 2
clear_board
set_free_handicap A1 B2
play D4
pass
play-moves C3 C4
undo
komi 3
genmove nodes=5
reg_genmove nodes=5
kgs-genmove_cleanup nodes=5
analyze nodes=5 only=G7,G6
set-clock b remaining=0.1
set-clock w remaining=0.1
lz-genmove_analyze 1 avoid b G1 1
lz-analyze 1
gogui-candidates
gogui-place stone G1
perft 2
view ply=1
final_status_list dead
set-position nonsense
"""
UCI = "uci\nucinewgame\nposition startpos moves e2e4\nisready\ngo depth 1 searchmoves e7e5\n"
UCI += "go perft 2\nposition startpos moves f2f3 e7e5 g2g4 d8h4\ngo depth 1\n"
UGI = "ugi\nposition startpos moves e2e4\nquery gameover\nquery result\ngo nodes 5\n"
CECP = "xboard\nprotover 2\npost\nhard\nsd 1\nusermove e2e4\nping 1\nhint\nforce\nremove\nlift e2\n"
CECP += "exclude e2e4\nanalyze\ninclude all\nexit\nsetboard 7k/8/6K1/8/8/8/8/R7 w - - 0 1\ngo\n"
BARE = [name for name, c in COMMANDS.items() if HANDLERS[name].needs_game and not c.searches]


@pytest.mark.parametrize(
    ("kind", "spec", "script", "wanted"),
    [
        (Go, "builtin", NATIVE + "\n".join(BARE), b"To move"),
        (Go, "random", NATIVE, b"\nplay "),
        (Go, scripted("gtp"), "boardsize 7\nfixed_handicap 2\ngenmove\nturn", b"= black"),
        (Chess, "builtin", UCI, b"Nodes searched: 600"),
        (Chess, scripted("uci"), "uci\ngo depth 1\n", b"bestmove"),
        (Chess, scripted("cecp"), "analyze depth=1\ngenmove\nturn", b"= black"),
        (Chess, "python:examples.greedy:choose", UGI, b"response none"),
        (Chess, "builtin", CECP, b"move "),
    ],
    ids=["text", "random", "to gtp", "uci", "to uci", "to cecp", "ugi", "cecp"],
)
async def test_no_dialect_or_engine_calls_them_on_the_loop(kind, spec, script, wanted, caplog):
    on_loop = []
    wire = Wire(bot=Bot(spec, settings={"move-time": 20} if spec == "builtin" else {}))
    wire.connection.session.game = watched(kind, on_loop)()
    on_loop.clear()
    assert wanted in await wire.finish(script.encode())
    assert not on_loop and not caplog.records


class Sticky(Game):
    """`wait` waits to be let go, half made."""

    name, turn = "sticky", "black"

    def setup(self, position):
        self.half_made = False

    def make(self, move):
        self.half_made = True
        if move == "wait":
            Sticky.waiting.set()
            Sticky.let_go.wait()
        self.half_made = False

    def legal(self):
        return ["go", "wait"]

    def position(self):
        return "torn" if self.half_made else "whole"

    def outcome(self): ...
    def view(self): ...


@pytest.fixture
async def stuck():
    """A client whose second move has begun."""
    Sticky.waiting, Sticky.let_go = threading.Event(), threading.Event()
    wire = Wire()
    wire.connection.session.game = Sticky()
    yield wire
    Sticky.let_go.set()


async def test_only_their_own_client_waits(stuck):
    stuck.connection.feed(b"play wait\nhistory\n")
    await until(Sticky.waiting.is_set)
    other = Wire()
    other.connection.session.game = Sticky()
    assert await other.finish(b"play go\nposition") == b"=\n\n= whole\n\n"
    assert not stuck.output
    Sticky.let_go.set()
    assert await stuck.finish() == b"=\n\n= player=black move=wait\n\n"


async def test_a_late_move_is_refused_and_changes_nothing(stuck, monkeypatch):
    stuck.connection.feed(b"play go\n")
    await stuck.until(b"=")
    monkeypatch.setattr(asking, "RULES_SECONDS", 0.05)
    stuck.connection.feed(b"play wait\n")
    await stuck.until(b"? ruleset sticky did not end within 0.05 seconds")
    monkeypatch.undo()
    output = await stuck.finish(b"position\nhistory")
    assert output.endswith(b"= whole\n\n= player=black move=go\n\n")


async def test_a_game_dropped_in_mid_move_is_resumed_whole(stuck):
    session = stuck.connection.session
    stuck.connection.feed(b"session-key\nplay go\nplay wait\n")
    await until(Sticky.waiting.is_set)
    heir = Session(session.service)
    await heir.take_over(session.key)
    game = await heir.ready()
    assert (game.position(), game.moves) == ("whole", ["go"])
    await stuck.connection.closed


async def test_a_search_that_hangs_in_them_gives_its_place_up(stuck, monkeypatch):
    threads, game = pool.SearchPool(1), new_game("chess")
    hung = threads.in_turns(lambda *_: Sticky().play("wait"), game, Signal(), Control())
    hung = asyncio.create_task(hung)
    await until(Sticky.waiting.is_set)
    assert await threads.in_turns(lambda *_: "next", game, Signal(), Control()) == "next"
    monkeypatch.setattr(pool, "RULES_SECONDS", 0)
    with pytest.raises(TurnwireError, match="did not stop"):
        await hung


async def test_a_session_lets_go_of_what_its_games_hold():
    held = set()

    class Holder(Sticky):
        def setup(self, position):
            held.add(token := object())
            self.hold(lambda: held.remove(token))

        def legal(self):
            return ["go"]

    session = Session(Wire().connection.session.service)
    session.game = Holder()
    session.service.resumable.keep(session)
    await session.move(Limit(), Control())
    await session.close()
    assert not held
