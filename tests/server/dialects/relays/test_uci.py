"""A UCI program, wrapped, says what it says directly."""

import re

import pytest

from tests.scripted_engines import scripted
from tests.server.dialects.relays.rig import WAYS, both_ways, gui, reached
from tests.support import TURNWIRE, program
from turnwire.engine import Control, Limit, new_game, open_engine

MATES = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
CASTLES = "position fen 4k3/8/8/8/8/8/8/RK5R w HA - 0 1"


@pytest.fixture
def stockfish():
    return f"uci:{program('stockfish')}"


@pytest.fixture
def fairy():
    return f"uci:{program('fairy-stockfish')}"


def timeless(lines):
    return [re.sub(r" (nps|time|hashfull) \d+", "", line) for line in lines]


def search(peer, *lines):
    peer.until("readyok", *lines[:-1], "isready")
    return timeless(peer.until("bestmove", lines[-1]))


def greeting(peer):
    lines = peer.until("uciok", "uci")
    return [line.removesuffix(" <empty>") for line in lines if line.startswith(("id", "option"))]


@pytest.mark.parametrize("way", WAYS)
def test_stockfish_is_itself(stockfish, way):
    def dialogue(peer):
        listed = [line for line in greeting(peer) if way == "engine" or "type string" not in line]
        listed = [re.sub(r"(name (Hash|Threads) .*) max \d+", r"\1", line) for line in listed]
        options = "setoption name UCI_ShowWDL value true", "setoption name MultiPV value 3"
        opening = "position startpos moves e2e4 c7c5"
        return [
            listed,
            search(peer, *options, "ucinewgame", opening, "go depth 7"),
            search(peer, "go nodes 3000 searchmoves a2a3 h2h4"),
            search(peer, "setoption name MultiPV value 1", MATES, "go mate 1"),
            search(peer, "position startpos moves f2f3 e7e5 g2g4 d8h4", "go depth 1"),
            search(
                peer,
                "setoption name UCI_Chess960 value true",
                "ucinewgame",
                CASTLES,
                "go depth 4 searchmoves b1a1",
            ),
        ]

    direct, wrapped = both_ways(dialogue, stockfish, way)
    assert wrapped == direct
    assert " wdl " in direct[1][-2] and " tbhits " in direct[1][-2]
    assert direct[-1][-1].startswith("bestmove b1a1")


@pytest.mark.parametrize("way", WAYS)
def test_fairy_stockfish_plays_variants_that_we_have_no_rules_for(fairy, way):
    def dialogue(peer):
        heard = [line for line in greeting(peer) if "UCI_Variant" in line]
        for variant, moves in (
            ("crazyhouse", "e2e4 d7d5 e4d5 d8d5 P@e4"),
            ("shogi", "c3c4"),
            ("xiangqi", "h3e3 h10g8"),
            ("chess", "e2e4"),
        ):
            choice = f"setoption name UCI_Variant value {variant}"
            heard += search(
                peer, choice, "ucinewgame", f"position startpos moves {moves}", "go depth 4"
            )
            heard += peer.until("Nodes searched", "go perft 1")[-1:]
        return heard

    direct, wrapped = both_ways(dialogue, fairy, way)
    assert wrapped == direct


def test_the_operator_s_own_variant_is_played(fairy, tmp_path):
    (path := tmp_path / "own.ini").write_text("[pawnless:chess]\nstartFen = k7/8/8/8/8/8/8/KQ6 w")
    flags = "--option", f"VariantPath={path}", "--option", "UCI_Variant=pawnless"
    with reached(fairy, "connect", *flags) as peer:
        assert any("default pawnless" in line for line in greeting(peer))
        assert search(peer, "position startpos", "go depth 1")[-1][9:11] in ("a1", "b1")


def test_its_own_commands_work_on_stdin_and_where_allowed(stockfish):
    def dialogue(peer):
        greeting(peer)
        return peer.until("Checkers", "position startpos moves e2e4", "d")

    for way, flags in (("engine", ()), ("connect", ("--allow", "d"))):
        direct, wrapped = both_ways(dialogue, stockfish, way, *flags)
        assert wrapped == direct


def test_analysis_and_pondering_end_when_told(stockfish):
    with reached(stockfish, "connect") as peer:
        greeting(peer)
        peer.until("info depth 3", "go infinite")
        assert not any("bestmove" in line for line in peer.until("readyok", "isready"))
        peer.until("bestmove", "stop")
        peer.until("info depth 3", "position startpos moves e2e4", "go ponder depth 2")
        assert peer.until("bestmove", "ponderhit")[-2].startswith("info depth 2 ")


def test_a_ugi_program_plays_a_game_that_we_were_not_told_of():
    spec = scripted("ugi", "--ruleset", "go size=5")
    with gui(TURNWIRE, "engine", "--engine", spec) as peer:
        assert "id name Scripted" in peer.until("ugiok", "ugi")
        assert search(peer, "position startpos moves A5", "go depth 1")[-1] == "bestmove B5"


async def test_other_dialects_get_its_win_rate(stockfish):
    async with await open_engine(stockfish, {"UCI_ShowWDL": True}) as engine:
        game = new_game("chess", position="4k3/8/8/8/8/8/8/RR2K3 b - - 0 1")
        assert (await engine.think(game, Limit(depth=3), Control())).info.lines[0].winrate < 0.1
