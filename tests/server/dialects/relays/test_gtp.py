"""A GTP program, wrapped, says what it says directly."""

import pytest

from tests.server.dialects.relays.rig import WAYS, both_ways, katago, reached
from tests.support import converse, program

OPENING = ("boardsize 7", "clear_board", "komi 9", "play b D4", "play w C3")


@pytest.fixture
def gnugo():
    return f"gtp:{program('gnugo')} --mode gtp --seed 1"


def first_and_last(response):
    lines = response.splitlines()
    return [lines[0], *lines[-2:]]


@pytest.mark.parametrize("way", WAYS)
def test_gnu_go_is_itself(gnugo, way):
    script = ("name", "7 version", *OPENING, "level 1", "known_command owl_attack", "countlib D4")
    script += ("countlib A1", "dragon_status C3", "genmove b", "undo", "list_stones black")
    script += ("gg_genmove b", "estimate_score", "no_such_command")
    direct, wrapped = both_ways(lambda peer: [*map(peer.ask, script)], gnugo, way)
    assert wrapped == direct and direct[0] == "= GNU Go"


@pytest.mark.parametrize("way", WAYS)
def test_katago_is_itself(way, tmp_path):
    def dialogue(peer):
        script = ("name", "version", *OPENING, "kata-raw-nn 0", "kata-set-param maxVisits 9")
        heard = [*map(peer.ask, (*script, "kata-get-param maxVisits", "kata-analyze b nonsense"))]
        for line in (
            "kata-search_analyze b 6000 ownership true rootInfo true",
            "5 kata-genmove_analyze b 6000 pvVisits true",
            "lz-genmove_analyze w 6000",
        ):
            heard += first_and_last(peer.ask(line))
        head, report = peer.until("info", "kata-analyze b 1 ownership true")
        peer.until("\n", "6 name")
        return [*heard, head, report.split()[1:19:2], peer.until("\n"), peer.ask("kata-raw-nn 0")]

    direct, wrapped = both_ways(dialogue, katago(tmp_path), way)
    assert wrapped == direct
    assert all(word in str(direct) for word in ("scoreLead", "lcb", "ownership", "=6 KataGo"))


def test_hello_names_us_and_our_commands_win_a_clash(gnugo):
    hello, listed, board = converse("hello\nlist_commands\nhelp\n", "--engine", gnugo)
    assert "name=Turnwire" in hello and 'engine="GNU Go' in hello
    assert listed.split().count("help") == 1 and "set-ruleset NAME" in board
    assert "start_sgftrace" in listed and "genmove_black" not in listed


def test_another_dialect_gets_its_name():
    name, hello = converse("name\nhello\n", "--engine", f"uci:{program('stockfish')}")
    assert name.startswith("= Stockfish") and 'author="the Stockfish developers' in hello


def test_a_remote_client_reaches_no_file(gnugo, tmp_path):
    path = tmp_path / "trace"
    with reached(gnugo, "connect") as peer:
        assert "sgftrace" not in peer.ask("list_commands")
        for line in (
            "start_sgftrace",
            f"finish_sgftrace {path}",
            f"printsgf {path}",
            f"echo {'x' * 994} printsgf {path}",
            "tune_move_ordering 1",
        ):
            assert peer.ask(line).startswith("?")
        assert peer.ask("countlib A1") == "? vertex must not be empty"
    assert not path.exists()
