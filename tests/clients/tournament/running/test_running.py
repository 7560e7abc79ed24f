"""How engines are run and watched: their traffic, their surroundings, and our processes."""

import json
import os
import re
import shlex
import sys

import psutil
import pytest

from tests.clients.tournament.helpers import Event, is_gone, pids, player, turnwire, wait_until
from tests.scripted_engines import scripted
from tests.support import posix_only, program
from turnwire.engine.support.system import CAN_PIN, usable_cores

PUPPET = player("Puppet")
SHORT = ("--max-plies", 4)
SPREAD = ("--concurrency", 2, "--processes", 2)


def after(script, spec):
    """An engine that a shell starts once it has run a script."""
    return f"uci:sh -c {shlex.quote(f'{script}; exec {spec[4:]}')}"


@posix_only
@pytest.mark.parametrize("how", [(), SPREAD])
def test_the_log_has_each_line_with_its_player_and_game_but_no_secret(event, tmp_path, how):
    engine = after("echo $MY_PASSWORD >&2", scripted("uci", "--option", "Token"))
    words = ("--player", 1, "name=mine token=hunter2 env.MY_PASSWORD=swordfish")
    event.run(engine, "random", *words, *SHORT, *how, "--log", tmp_path / "log")
    log = (tmp_path / "log").read_text()
    for game in (1, 2):
        assert len(re.findall(rf"Z \[game {game}: mine\] < bestmove \w+\n", log)) == 2
    assert "[mine] ! ***\n" in log and "[mine] > setoption name Token value ***\n" in log
    assert not re.search(b"hunter2|swordfish", log.encode() + event.path.read_bytes())


def test_a_forfeit_keeps_its_last_lines(event, tmp_path, move_times):
    move_times["deaf"] = 1
    words = ("--player", 2, "name=deaf move-time=0.05")
    event.run("random", scripted("uci", "--deaf"), *words, "--games", 1)
    assert re.search(
        r"\d > position startpos moves \w+\n.*> go movetime 50", turnwire("report", event.path)
    )
    turnwire("report", event.path, "--html", tmp_path / "page", "--details")
    assert "&gt; go movetime 50" in (tmp_path / "page").read_text()


@posix_only
def test_a_folder_an_environment_and_a_restart(event, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "cup.toml").write_text(
        f"[[player]]\nengine = {json.dumps(after('echo $Tint >> seen', scripted('uci')))}\n"
        'dir = "home"\nrestart = true\nenv = { Tint = "red" }\n'
    )
    event.run(tmp_path / "cup.toml", "random", *SHORT, "--games", 3)
    assert (tmp_path / "home/seen").read_text() == "red\n" * 3


@posix_only
@pytest.mark.parametrize("word", ["dir", "restart", "ponder"])
def test_an_option_of_the_same_name_still_reaches_the_engine(event, tmp_path, word):
    value = {"dir": tmp_path, "restart": "luby", "ponder": "true"}[word]
    engine = after("pwd >&2", scripted("uci", "--option", word.title()))
    event.run(engine, "random", *SHORT, "--player", 1, f"{word}={value}", "--log", tmp_path / "log")
    log = (tmp_path / "log").read_text()
    assert f"> setoption name {word.title()} value {value}\n" in log
    assert re.findall("! (.*)", log)[-1] == os.getcwd()


@pytest.mark.parametrize(
    ("spec", "words", "cause"),
    [
        (scripted("uci"), "dir=nowhere", "no folder nowhere"),
        (scripted("uci"), "restart=maybe", "true or false"),
        ("random", "env.A=1", "are programs"),
        ("random", "ponder=true", "can ponder"),
    ],
)
def test_a_word_that_cannot_be_honoured_is_refused(event, spec, words, cause):
    assert cause in event.refusal(spec, "random", "--player", 1, words)


def test_processes_play_the_same_games_as_one(event, tmp_path):
    plan = (PUPPET, "random", "--games", 12, "--max-plies", 10, "--random-plies", 2, "--seed", 1)
    seen = ("--player", 1, f"pids={tmp_path / 'pids'}", "--feed", tmp_path / "feed")
    event.run(*plan, *SPREAD, *seen)
    workers = set(pids(tmp_path / "pids"))
    assert len(workers - {os.getpid()}) == 2 and all(map(is_gone, workers))
    assert (tmp_path / "feed").read_text().count('"event": "move"') == 12 * 8
    (alone := Event(tmp_path / "alone.db")).run(*plan)
    assert [game.moves for game in event.games] == [game.moves for game in alone.games]


@posix_only
def test_a_lost_process_is_replaced(event, tmp_path, monkeypatch):
    monkeypatch.setenv("LAST_WORDS", str(tmp_path / "died"))
    event.run(player("dies_once"), "random", *SHORT, *SPREAD, "--games", 4)
    assert (tmp_path / "died").exists() and event.endings == [(None, "length")] * 4


def test_no_worker_or_engine_outlives_the_manager(event, tmp_path):
    deaf = scripted("uci", "--deaf", "--log", tmp_path / "log")
    with event.running(deaf, "random", "--time", 600, *SPREAD) as manager:
        wait_until(lambda: (tmp_path / "log").exists() and "go " in (tmp_path / "log").read_text())
        family = [child.pid for child in psutil.Process(manager.pid).children(recursive=True)]
    wait_until(lambda: all(map(is_gone, family)))


@pytest.mark.skipif(sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="cores")
def test_each_board_has_its_own_core(event, tmp_path):
    cores = sorted(os.sched_getaffinity(0))[:2]
    engine = after(f"grep Cpus_allowed_list /proc/$$/status >> {tmp_path}/seen", scripted("uci"))
    plan = (engine, "random", *SHORT, "--cores", f"{cores[0]},{cores[1]}", "--concurrency")
    event.run(*plan, 2)
    assert sorted(map(int, (tmp_path / "seen").read_text().split()[1::2])) == cores
    assert "each of the 3 boards" in event.refusal(*plan, 3)


@pytest.mark.skipif(not CAN_PIN or len(usable_cores()) < 2, reason="it pins games to two cores")
@pytest.mark.parametrize(("ponder", "cores"), [("false", "1"), ("true", "2")])
def test_games_that_fill_the_cores_are_pinned(event, tmp_path, two_cores, ponder, cores):
    engine = after(f"nproc >> {tmp_path}/seen", scripted("uci"))
    words = "--player", 1, f"ponder={ponder}"
    event.run(engine, engine, *words, *SHORT, "--depth", 1, "--games", 16, "--concurrency", 2)
    assert (tmp_path / "seen").read_text().split() == [cores] * 4


def traffic(log, name):
    return re.findall(rf"{name}\] ([<>] .*)", log.read_text())


def test_stockfish_ponders_and_each_search_gets_its_one_answer(event, tmp_path):
    engine, words = f"uci:{program('stockfish')}", ("--player", 1, "name=sf Ponder=true")
    event.run(engine, engine, *words, "--depth", 3, "--max-plies", 60, "--log", tmp_path / "log")
    lines = traffic(tmp_path / "log", "sf")
    marks = {"> go ponder depth 3": "p", "> go depth 3": "g", "> ponderhit": "h", "> stop": "s"}
    order = "".join("b" if "< bestmove" in line else marks.get(line, "") for line in lines)
    assert re.fullmatch("(gb|phb|psb)+", order) and "phb" in order and "psb" in order
    assert "> setoption name Ponder value true" in lines
    assert not any(game.result.culprit for game in event.games)


def test_fairy_max_is_left_to_ponder_between_its_moves(event, tmp_path):
    words = ("--player", 1, "name=max ponder=true depth=2", "--log", tmp_path / "log")
    event.run(f"cecp:{program('fairymax')}", PUPPET, *words, "--max-plies", 8, "--seed", 1)
    lines = traffic(tmp_path / "log", "max")
    assert (lines.count("> hard"), lines.count("> go"), lines.count("> easy")) == (2, 2, 0)
    assert sum(line.startswith("< move ") for line in lines) == sum(
        list(game.players.values())[ply % 2] == "max"
        for game in event.games
        for ply in range(len(game.moves))
    )
    assert not any(game.result.culprit for game in event.games)
