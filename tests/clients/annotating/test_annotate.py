"""`turnwire annotate`, with real engines."""

import gzip
import io
import os
import signal
import subprocess
import sys
from pathlib import Path

import chess.pgn
import pytest
from sgfmill import sgf

from tests.clients.tournament.helpers import turnwire, wait_until
from tests.server.dialects.katago.rig import analysis_spec
from tests.server.dialects.relays.rig import katago
from tests.support import CONNECT_FOUR, TURNWIRE, posix_only, program
from turnwire.engine.records.formats import read_file
from turnwire.engine.support.system import join_command

FOOL = '[White "Zoë"]\n[Foo "bar"]\n\n1. f3 {[%clk 0:03:00] Mine.} (1. c4 $1) e5 2. g4 Qh4# 0-1\n\n'
LONG = '[White "b"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Nf6 4. d3 d6 5. Qd2 Be7 6. Qh6 gxh6 *\n\n'
GO = "(;GM[1]SZ[9]HA[2]KM[0.5]AB[cc][gg]ZZ[mine];W[ee];B[]C[Mine.];W[ec];B[aa];W[cg])"
SCRIPTED = """
import os, sys, time
position = ""
for line in sys.stdin:
    words = line.split()
    if words[0] == "position":
        position = line
        print(line, end="", file=open("positions", "a"), flush=True)
    if words[0] == "go" and "d2d4" in position:
        if os.path.exists("crash"):
            sys.exit(3)
        while os.path.exists("wait"):
            time.sleep(0.02)
    move = "h7h6" if len(position.partition("moves")[2].split()) % 2 else "h2h3"
    answers = {"uci": "uciok", "isready": "readyok", "go": f"info score cp 0\\nbestmove {move}"}
    print(answers.get(words[0], ""), flush=True)
"""


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def annotate(name, text, out, *flags, **how):
    Path(name).write_text(text, encoding="utf-8")
    return turnwire("annotate", name, "--out", out, *flags, **how)


def scripted():
    Path("engine.py").write_text(SCRIPTED)
    spec = "uci:" + join_command([sys.executable, "engine.py"])
    return "--engine", spec, "--depth", "1", "--concurrency", "1"


def first_moves(path):
    return [record.moves[0] for record in read_file(path)]


def test_python_chess_reads_stockfishs_review_which_is_the_same_each_time():
    flags = "--engine", f"uci:{program('stockfish')}", "--depth", 6, "--option", "Hash=1"
    printed = annotate("a.pgn", LONG + FOOL, "b.pgn", *flags, "--concurrency", 2)
    assert "a.pgn, game 2 (Zoë - ?). White: accuracy" in printed
    text = Path("b.pgn").read_text(encoding="utf-8")
    long, fool = map(chess.pgn.read_game, [io.StringIO(text)] * 2)
    assert long.end().parent.nags == {4} and long.end().eval().white().score() < -300
    first, _, blunder, _ = fool.mainline()
    assert (fool.headers["Foo"], first.clock(), fool.variations[1].nags) == ("bar", 180, {1})
    assert "Mine." in first.comment and "Black: accuracy" in " ".join(fool.comment.split())
    assert (blunder.nags, blunder.eval().white().mate()) == ({4}, -1)
    turnwire("annotate", "b.pgn", "--out", "c.pgn", *flags, "--concurrency", 1)
    assert Path("c.pgn").read_text(encoding="utf-8") == text
    assert sorted(os.listdir()) == ["a.pgn", "b.pgn", "c.pgn"]


@pytest.mark.parametrize("spec", [lambda _: "builtin", katago, analysis_spec])
def test_go_with_a_handicap_and_a_pass(spec, tmp_path):
    nodes = 4 if spec in (katago, analysis_spec) else 1500
    flags = "--engine", spec(tmp_path), "--nodes", nodes, "--concurrency", 1
    annotate("a.sgf", GO, "b.sgf", *flags)
    root, *moves = sgf.Sgf_game.from_bytes(Path("b.sgf").read_bytes()).get_main_sequence()
    chances = [float(node.get("SBKV")) for node in (root, *moves)]
    assert chances[0] > 50 > chances[-1] and root.get("ZZ") == "mine"
    assert {"DO", "BM"} & set(moves[1].properties()) and moves[1].get("C").startswith("Mine.\n")


def test_a_users_rules_an_event_and_an_archive_in_one_run():
    Path("rules.py").write_text(CONNECT_FOUR)
    Path("a.pgn.gz").write_bytes(gzip.compress(FOOL.encode()))
    match = "match", "random", "random", "--games", "1", "--max-plies", "5", "--out", "cup.db"
    review = "annotate", "cup.db", "a.pgn.gz", "--out", "b.jsonl", "--nodes", "20"
    for command in (match, review):
        subprocess.run([TURNWIRE, *command, "--ruleset", "rules.py"], check=True)
    four, fool = Path("b.jsonl").read_text().splitlines()
    assert four.count('"winrate"') >= 6 and "d8h4" in fool


def test_games_that_fail_are_named_and_the_rest_go_on():
    Path("crash").touch()
    Path("a.pgn").write_text("1. e4 *\n1. d4 d5 *\n1. e5 *\n1. c4 *\n")
    Path("b.sgf").write_text(GO)
    command = [TURNWIRE, "annotate", "a.pgn", "b.sgf", "--out", "c.jsonl", *scripted()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    unread, crashed, unplayed = done.stderr.splitlines()
    assert "a.pgn, game 3: line 3: e5 is illegal" in unread and "cannot play go" in unplayed
    assert "a.pgn, game 2" in crashed and "status 3" in crashed
    assert first_moves("c.jsonl") == ["e2e4", "c2c4"] and "skipped 3" in done.stdout


@pytest.mark.parametrize(
    ("text", "out", "flags", "cause"),
    [
        (FOOL, "b.pgn", ["--engine", "random"], "gives no evaluations"),
        (FOOL, "b.pgn", ["--engine", "uci:./missing"], "missing"),
        (FOOL, "b.pgn", ["--option", "colour=red"], "colour"),
        (FOOL, "b.pgn", ["--log", "a"], "would overwrite the input"),
        (FOOL, "b.sgf", [], "SGF cannot hold"),
        (FOOL + GO, "b.txt", [], "must end in"),
        (GO, "b.pgn", [], "PGN cannot hold"),
        ("1. e5 *", "b.pgn", [], "no game could be read"),
    ],
)
def test_a_refusal_leaves_the_old_output(text, out, flags, cause):
    Path(out).write_text("old")
    assert cause in annotate("a", text, out, *flags, fails=True)
    assert Path(out).read_text() == "old" and sorted(os.listdir()) == ["a", out]


@posix_only
def test_the_input_is_never_overwritten():
    Path("in").mkdir()
    Path("in/a.pgn").write_text("1. e4 *")
    os.symlink("in/a.pgn", "soft.pgn")
    os.link("in/a.pgn", "hard.pgn")
    for source in ("in/a.pgn", "in"):
        for out in ("in/../in/a.pgn", "soft.pgn", "hard.pgn"):
            assert "the input" in turnwire("annotate", source, "--out", out, fails=True)
    assert "within the input" in turnwire("annotate", "in", "--out", "in/b.pgn", fails=True)
    assert Path("in/a.pgn").read_text() == "1. e4 *"


@posix_only
@pytest.mark.parametrize(
    ("ending", "kept"), [("SIGKILL", "b.pgn"), ("SIGTERM", "b.unfinished.pgn")]
)
def test_an_interrupted_run_keeps_its_games_and_goes_on(ending, kept):
    Path("a.pgn").write_text("1. e4 e5 *\n1. d4 d5 *\n1. c4 c5 *\n")
    Path("wait").touch()
    if kept != "b.pgn":
        Path("b.pgn").write_text("1. a3 *")
    arguments = "annotate", "a.pgn", "--out", "b.pgn", *scripted()
    with subprocess.Popen([TURNWIRE, *arguments]) as process:
        try:
            wait_until(Path(kept).exists)
            assert "another run" in turnwire(*arguments, fails=True)
        finally:
            process.send_signal(getattr(signal, ending))
    assert process.returncode and first_moves(kept) == ["e2e4"]
    assert kept == "b.pgn" or first_moves("b.pgn") == ["a2a3"]
    for name in ("wait", "positions"):
        os.remove(name)
    turnwire(*arguments)
    assert first_moves("b.pgn") == ["e2e4", "d2d4", "c2c4"]
    assert "e7e5" not in Path("positions").read_text()
    assert sorted(os.listdir()) == ["a.pgn", "b.pgn", "engine.py", "positions"]


@pytest.mark.parametrize("out", ["b.kifu", "b.csa"])
def test_shogi_is_reviewed_in_its_own_formats(out):
    annotate("a.csa", "N+甲\nPI\n+\n+7776FU\n%TORYO\n/\nPI\n+\n+2726FU\n", out, "--depth", "1")
    first, second = read_file(out)
    assert (first.players, first.outcome) == ({"white": "甲"}, ("white", "resign"))
    assert second.moves == ["h3h4"] and second.plies[0].evaluation
    assert "Sente: accuracy" in second.comment


def test_a_clock_is_full_in_each_position():
    flags = *scripted()[:2], "--time", "60+1", "--concurrency", "1", "--log", "log"
    annotate("a.pgn", "1. e4 e5 *", "b.pgn", *flags)
    assert Path("log").read_text().count("go wtime 60000 btime 60000 winc 1000 binc 1000") >= 3
