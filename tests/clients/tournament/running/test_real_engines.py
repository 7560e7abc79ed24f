"""Our engines against other people's, in their own dialects."""

import shlex

import pytest

from tests.plugin_game import plugin_installed
from tests.support import ROOT, TURNWIRE, program, serving
from turnwire.engine.records.formats import read_records

FAIR = ("--margin", 4, "--random-plies", 2, "--seed", 2)


def assert_played_out(event, games=2):
    assert [(game.result.culprit, game.result.detail) for game in event.games] == [
        (None, "")
    ] * games
    assert all(len(game.notes) > 3 for game in event.games)


def test_stockfish_at_chess(event):
    stockfish = f"uci:{program('stockfish')}"
    event.run("builtin", stockfish, "--nodes", 300, "--player", "all", "hash=1", *FAIR)
    assert_played_out(event)
    assert all(note.evaluation.depth for game in event.games for note in game.notes[:4])


def test_gnu_go_at_go(event):
    quick = "--level 0 --min-level 0 --max-level 0"
    gnugo = f"gtp:{program('gnugo')} --mode gtp {quick} --chinese-rules --never-resign"
    ours = ("--player", 1, "nodes=200 resign=false")
    event.run("builtin", gnugo, "--ruleset", "go size=7", "--time", "60+1", *ours, *FAIR)
    assert_played_out(event)
    assert all(game.score and game.claims for game in event.games)


def test_fairy_max_with_elves_and_orcs(event):
    armies = shlex.quote(str(ROOT / "bench/peers/fairymax-asymmetric.ini"))
    fairymax = f"cecp:{program('fairymax')} 20 {armies}"
    ruleset = ("--ruleset", "asymmetric-chess white=elf black=orc")
    event.run("builtin", fairymax, *ruleset, "--depth", 2, "--max-plies", 30, *FAIR)
    assert_played_out(event)


def test_a_plug_in_ruleset(event, tmp_path):
    with plugin_installed(tmp_path) as ruleset:
        event.run("builtin", "random", "--ruleset", ruleset, "--nodes", 200, *FAIR)
        assert [winner for winner, _ in event.endings] == ["builtin"] * 2
        assert [r.moves for r in read_records(event.export("jsonl"))] == [
            g.moves for g in event.games
        ]


@pytest.mark.parametrize("dialect", ["turnwire", "gtp", "ugi"])
def test_any_dialect_meets_a_hosted_engine_at_belife(event, dialect):
    with serving() as server:
        ours = f"{dialect}:{shlex.quote(TURNWIRE)} engine"
        event.run(ours, server.spec, "--ruleset", "belife", "--nodes", 20, "--max-plies", 10, *FAIR)
    assert_played_out(event)
