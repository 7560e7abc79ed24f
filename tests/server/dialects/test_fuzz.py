"""No line may crash a parser or a front end."""

import asyncio
import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.server.dialects.conftest import Gui
from turnwire.engine import Clock, Info, Limit, Line, Option, TurnwireError
from turnwire.engine.players.foreign.uci.info import read_info
from turnwire.protocol.chess import cecp, ucci, uci, usi
from turnwire.server.service import Bot

ARGUMENTS = """name value type spin combo check string default min max var startpos fen moves e2e4
e7e5 e4 0000 @@@@ e5c5,c5d6 all b1 depth nodes movetime wtime btime p1time winc movestogo infinite
ponder searchmoves mate score cp pv multipv time 0 1 2 -1 1e999 nan 0:30 ٣ ² = " elf-orc Setup free
UCI_Variant MultiPV MultiPV=3 Setup=free Ruleset go p1turn result -spin -combo /// * RNBQKBNR
sfen 7g7f P*5e 0z9z h2e2 b 2P byoyomi increment opptime usemillisec newgame UCI_Chess960 true"""
COMMANDS = {
    "uci": "uci ucinewgame isready setoption position go stop ponderhit debug info option",
    "ugi": "ugi uginewgame isready setoption position go stop ponderhit query",
    "usi": "usi usinewgame isready setoption position go stop ponderhit gameover",
    "ucci": "ucci isready setoption position banmoves go stop ponderhit probe nobestmove",
    "xboard": """protover new variant force go playother level st sd nps time otim usermove ? ping
    draw result setboard hint bk undo remove hard easy post analyze exit . memory cores option lift
    exclude include accepted feature move e2e4 1""",
}
word = st.sampled_from([*ARGUMENTS.split(), "9" * 5000, "k7/8/8/8/8/8/8/K7 w - - 0 1"])
words = st.lists(word | word | word | st.text(max_size=4), max_size=4)


def lines(commands):
    return st.builds(lambda a, b: " ".join([a, *b]), st.sampled_from(commands.split()), words)


@given(st.lists(lines(" ".join(COMMANDS.values())), max_size=4).map(" ".join))
def test_parsers_raise_only_our_error(line):
    whole = [uci.read_option, read_info, cecp.read_reply, cecp.read_features, cecp.read_level]
    whole += [cecp.read_option, cecp.read_thinking, cecp.looks_like_move, cecp.join_legs]
    whole += [usi.USI.to_uci, ucci.UCCI.to_uci, usi.read_sfen, lambda w: usi.read_move(w, 9, 9)]
    split = [uci.read_position, uci.read_setoption, lambda w: uci.read_go(w, ("black", "white"))]
    for parse, text in [*((p, line) for p in whole), *((p, line.split()[1:]) for p in split)]:
        try:
            parse(text)
        except TurnwireError as error:
            assert error.code == ("bad-position" if parse is usi.read_sfen else "bad-argument")


@pytest.mark.parametrize("dialect", COMMANDS)
@given(data=st.data())
def test_a_front_end_survives_anything(dialect, data):
    script = data.draw(st.lists(lines(COMMANDS[dialect]), min_size=5, max_size=25))
    logged = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = logged.append

    async def converse():
        gui = Gui(Bot("random"), local=False)
        gui.send(dialect, *script, "stop", "ping 77" if dialect == "xboard" else "isready")
        return await gui.finish()

    logging.root.addHandler(handler)
    try:
        output = asyncio.run(converse())
    finally:
        logging.root.removeHandler(handler)
    assert not logged
    assert "pong 77" in output or "readyok" in output


OPTIONS = [
    Option("Skill Level", "int", 3, minimum=-2, maximum=20),
    Option("Own Book", "bool", True),
    Option("Style", "choice", "Very Solid", choices=("Risky", "Very Solid")),
    Option("Book File", "text", "my book.bin"),
    Option("Path", "text", ""),
    Option("Clear Hash", "button"),
]


@pytest.mark.parametrize("option", OPTIONS, ids=lambda option: option.name)
def test_options_read_back(option):
    assert uci.read_option(uci.write_option(option)) == option
    ((_, declaration),) = cecp.read_features(cecp.write_option(option))
    assert cecp.read_option(declaration) == option._replace(name=option.name.replace(" ", "-"))


@pytest.mark.parametrize("line", [Line(("e2e4", "e7e5"), -31), Line(("a1a8",), mate=-2)])
def test_progress_reads_back(line):
    info = Info(1234, 0.25, 7, lines=(line,))
    assert read_info(*uci.write_info(info)) == (1, info)
    assert cecp.read_thinking(*cecp.write_thinking(info)) == info


def test_the_fields_of_info_may_come_in_any_order():
    expected = 2, Info(20, 0.004, 1, 3, (Line(("e2e4", "a7a8q"), -18),))
    usual = "depth 1 seldepth 3 multipv 2 score cp -18 nodes 20 nps 5 tbhits 0 time 4 pv e2e4 a7a8q"
    other = "time 4 pv e2e4 a7a8q nodes 20 score cp -18 lowerbound multipv 2 seldepth 3 depth 1"
    assert read_info(f"info {usual}") == read_info(f"info {other} string time 9") == expected


@pytest.mark.parametrize("dialect", [uci.UCI, uci.UGI])
def test_limits_read_back(dialect):
    players = ("white", "black")
    clocks = {"white": Clock(1.5, 0.1, 9), "black": Clock(2, 0.2, 9)}
    for limit in (Limit(0.5, 7, 3, clocks), Limit(endless=True, only=("e2e4", "d2d4"))):
        words = uci.write_go(limit, players, "white", dialect).split()[1:]
        assert uci.read_go(words, players).limit == limit
