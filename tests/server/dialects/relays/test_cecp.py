"""A CECP program, wrapped, says what it says directly."""

import re

import pytest

from tests.server.dialects.relays.rig import WAYS, both_ways, reached
from tests.support import program
from turnwire.protocol.chess.cecp import read_features


@pytest.fixture
def fairy():
    return f"cecp:{program('fairy-stockfish')}"


def features(peer):
    lines = peer.until("feature done=1", "xboard", "protover 2")
    return [pair for line in lines for pair in read_features(line)]


def said(peer, end, *lines):
    """Without its remarks for a log, nor the time of a search."""
    heard = [line for line in peer.until(end, *lines) if not line.startswith("#")]
    return [re.sub(r"^( *\d+ +-?\d+) +\d+", r"\1", line) for line in heard]


@pytest.mark.parametrize("way", WAYS)
def test_fairy_max_is_itself_in_variants_that_we_have_no_rules_for(way):
    def dialogue(peer):
        told = features(peer)
        heard = [[pair for pair in told if pair[0] in ("myname", "variants")]]
        heard.append([value for _, value in told if value.startswith("Resign Threshold")])
        for choice in (["variant fairy"], ["variant capablanca"], []):
            heard.append(said(peer, "pong", "new", *choice, "force", "ping 1"))
            heard.append(said(peer, "move", "post", "sd 3", "st 60", "e2e4", "go"))
        return heard

    direct, wrapped = both_ways(dialogue, f"cecp:{program('fairymax')}", way)
    assert wrapped == direct
    assert direct[2][0].startswith("setup ") and len(direct[3]) > 2


def test_the_program_judges_moves_and_results():
    with reached(f"cecp:{program('fairymax')}", "connect") as peer:
        options = [value for name, value in features(peer) if name == "option"]
        assert "Clear Hash -button" in options and not any("file" in o.lower() for o in options)
        peer.until("pong", "new", "variant berolina", "force", "sd 2", "ping 1")
        assert peer.until("Illegal", "usermove e2e4")[-1].endswith(": e2e4")
        assert peer.until("pong", "usermove e2c4", "undo", "usermove e2g4", "ping 2") == ["pong 2"]
        peer.until("move ", "go")
        peer.send("new", "variant nocastle", "force", "sd 3")
        for move in ("f2f3", "e7e5", "g2g4"):
            peer.send(f"usermove {move}")
        assert peer.until("0-1", "go")[-2] == "move d8h4"


def test_analysis_in_such_a_variant_follows_the_moves(fairy):
    with reached(fairy, "engine") as peer:
        features(peer)
        peer.until("3 ", "new", "variant crazyhouse", "force", "analyze")
        peer.until("pong", "usermove e2e4", "ping 1")
        assert peer.until("3 ")[-1].split("\t")[1].split()[0][1] in "78"
        peer.until("pong", "exit", "ping 2")
