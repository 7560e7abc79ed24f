"""What the manager makes of engines that misbehave, and of the clock."""

import asyncio
import signal
from itertools import pairwise

import pytest

from tests.clients.tournament.helpers import is_gone, pids, player, turnwire, wait_until
from tests.scripted_engines import behind_a_script, scripted
from tests.server.hosting.rig import until
from tests.support import posix_only
from turnwire.engine.driver.local import LocalDriver
from turnwire.engine.players.foreign.process import Process

PUPPET = player("Puppet")
NAMED = ("--player", 1, "name=first", "--player", 2, "name=second")
SHORT = ("--games", 1, "--max-plies", 4)
GO = ("--ruleset", "go size=9 komi=6.5")


def test_an_unfinished_handshake_is_an_error_that_names_the_engine(event, tmp_path, monkeypatch):
    async def start(process, start=Process.start):
        """The handshake's time begins only once the engine is there to be killed."""
        await start(process)
        await until(lambda: pids(tmp_path / "pid"))

    monkeypatch.setattr(Process, "start", start)
    monkeypatch.setenv("TURNWIRE_ENGINE_PATIENCE", "0.1")
    mute = scripted("uci", "--mute", "--deaf", "--pid", tmp_path / "pid")
    assert "second: " in event.refusal("random", mute, *NAMED)
    assert all(map(is_gone, pids(tmp_path / "pid")))
    assert not list(tmp_path.glob("event.db*"))


def test_noise_changes_no_move(event):
    noisy = scripted("gtp", "--stderr", 2**20, "--crlf", "--chatter", "--moves", "Q16,D4")
    event.run(noisy, PUPPET, "--ruleset", "go", "--player", 2, 'moves="A1 A2"', *SHORT)
    assert event.games[0].moves == ["Q16", "A1", "D4", "A2"]


@posix_only
def test_a_deaf_engine_loses_on_time_and_its_group_is_killed(event, tmp_path, move_times):
    move_times["first"] = 1
    deaf = behind_a_script(scripted("uci", "--deaf", "--pid", tmp_path / "pid"))
    event.run(deaf, "random", *NAMED, "--player", 1, "move-time=0.05")
    assert event.endings == [("second", "time")] * 2
    assert len(pids(tmp_path / "pid")) == 2
    wait_until(lambda: all(map(is_gone, pids(tmp_path / "pid"))))


def test_a_wait_with_no_clock_has_a_deadline(event, move_times, monkeypatch):
    monkeypatch.setattr("turnwire.cli.events.run", asyncio.run)  # uvloop's clock cannot be moved.
    move_times["first"] = 241
    event.run(PUPPET, "random", *NAMED, "--player", 1, "pause=600", "--timeout", 240, *SHORT)
    assert event.endings == [("second", "time")]


@pytest.mark.parametrize(
    ("late", "ending"), [(0.005, (None, "length")), (0.205, ("second", "time"))]
)
def test_the_default_margin_forgives_5_ms_but_not_205(event, move_times, late, ending):
    move_times["first"] = 0.02 + late
    event.run(scripted("uci"), "random", *NAMED, "--player", 1, "move-time=0.02", *SHORT)
    assert event.endings == [ending]


def test_an_overrun_within_the_margin_leaves_the_increment(event, move_times):
    move_times["first"] = 0.25
    event.run(scripted("uci"), "random", *NAMED, "--time", "0.1+0.1", "--margin", 4, *SHORT)
    assert [note.clock for note in event.games[0].notes[::2]] == [0.1, 0.1]


def test_instant_players_do_not_hold_up_the_other_boards(event, move_times, monkeypatch):
    drivers = []

    def play(driver, *arguments, play=LocalDriver._make_move):
        drivers.append(driver)
        return play(driver, *arguments)

    monkeypatch.setattr(LocalDriver, "_make_move", play)
    move_times.update(first=0.001, second=0.001)
    event.run("random", "random", *NAMED, *GO, "--concurrency", 2, "--seed", 1)
    assert sum(one is not other for one, other in pairwise(drivers)) > 10


def test_running_out_of_time_against_a_bare_king_is_a_draw(event, tmp_path, move_times):
    move_times["first"] = 1
    (tmp_path / "book").write_text("4k3/8/8/8/8/8/8/Q3K3 w - - 0 1\n")
    slow = ("--player", 1, "pause=600 time=0.05")
    event.run(PUPPET, "random", *NAMED, *slow, "--openings", tmp_path / "book")
    assert event.endings[0] == (None, "time")
    assert event.table["first"]["forfeits"] >= 1


def test_a_refused_move_is_a_forfeit(event):
    refuser = scripted("cecp", "--refuse")
    output = event.run(PUPPET, refuser, *NAMED, "--player", 1, "moves=e2e4", *SHORT)
    assert event.endings == [("first", "refusal")]
    listed = output.partition("Forfeits")[2]
    assert "second: refusal 1" in listed and "refused the legal move e2e4" in listed
    assert (event.standings["void"], event.standings["match"]["wdl"]) == (0, [1, 0, 0])
    assert '[Termination "rules infraction"]' in event.export("pgn")


@pytest.mark.parametrize(("flag", "reason"), [("--illegal", "illegal"), ("--crash=1", "crash")])
def test_forfeits_lose_and_are_counted_apart(event, flag, reason):
    output = event.run("random", scripted("uci", flag), *NAMED)
    assert event.endings == [("first", reason)] * 2
    assert [row["forfeits"] for row in event.table.values()] == [0, 2]
    assert f"second: {reason} 2" in output
    assert "Without them, first: +0 =0 -0" in output


def test_the_referee_scores_for_engines_that_cannot(event):
    black, white = (scripted("gtp", "--no-score", "--moves", m) for m in ("E5,pass", "pass"))
    event.run(black, white, *GO, "--games", 1)
    assert "RE[B+74.5]" in event.export("sgf")


def test_an_engine_that_names_the_other_winner_is_flagged(event):
    scripts = ("--player", 1, 'moves="E5 pass" claim=B+70', "--player", 2, "moves=pass claim=W+1")
    event.run(PUPPET, PUPPET, *GO, *NAMED, *scripts, "--games", 1)
    assert event.games[0].claims == {"black": "B+70", "white": "W+1"}
    assert "disputed: second counts W+1" in turnwire("report", event.path)
    assert "first counts B+70" in event.export("sgf")


def test_a_limit_that_cannot_be_given_is_refused_before_the_first_game(event):
    assert "nodes" in event.refusal("random", scripted("gtp"), *GO, "--nodes", 10)
    assert not event.path.exists()


def test_gtp_is_told_its_time_before_every_move(event, tmp_path):
    event.run(scripted("gtp", "--log", tmp_path / "log"), "random", *GO, "--time", "60+5", *SHORT)
    commands = [line.split()[0] for line in (tmp_path / "log").read_text().splitlines()]
    assert [commands[n - 1] for n, c in enumerate(commands) if c == "genmove"] == ["time_left"] * 2


def test_processes_are_reused_and_then_closed(event, tmp_path):
    engine = scripted("uci", "--pid", tmp_path / "pid")
    event.run(engine, "random", "--games", 6, "--max-plies", 4)
    assert list(map(is_gone, pids(tmp_path / "pid"))) == [True]


def frail(folder, last_words):
    """A CECP engine whose input ends after a line that begins so."""
    script = folder / "frail"
    relay = f"while read -r l; do echo $l; [ ${{l%% *}} = {last_words} ] && break; done"
    script.write_text(f"#!/bin/sh\n{relay} | {scripted('cecp')[5:]}\n")
    script.chmod(0o755)
    return f"cecp:{script}"


@posix_only
def test_an_engine_that_dies_between_games_forfeits_nothing(event, tmp_path):
    event.run(frail(tmp_path, "result"), "random", "--games", 2, "--max-plies", 4)
    assert event.endings == [(None, "length")] * 2


@posix_only
def test_an_engine_that_dies_between_its_moves_forfeits(event, tmp_path, monkeypatch):
    started = []

    async def start(process, start=Process.start):
        await start(process)
        started.append(process)

    async def play(*arguments, play=LocalDriver._make_move):
        """The game goes on only once the manager has seen the engine die."""
        await play(*arguments)
        await until(lambda: not started[-1].alive)

    monkeypatch.setattr(Process, "start", start)
    monkeypatch.setattr(LocalDriver, "_make_move", play)
    event.run(frail(tmp_path, "go"), "random", *NAMED, *SHORT)
    assert event.endings == [("second", "crash")] and len(event.games[0].moves) == 2


@posix_only
def test_an_engine_that_no_longer_starts_stops_the_event(event, tmp_path, monkeypatch):
    monkeypatch.setattr("turnwire.clients.tournament.running.engine_pool._RETRY_SECONDS", (0,))
    script = tmp_path / "once"
    script.write_text(f'#!/bin/sh\nrm "$0"\nexec {scripted("uci", "--crash=1")[4:]}\n')
    script.chmod(0o755)
    assert "first: cannot start" in event.refusal(f"uci:{script}", "random", *NAMED, "--games", 9)
    assert event.endings == [("second", "crash")]


@posix_only
@pytest.mark.parametrize("how", ["SIGTERM", "SIGINT", "SIGKILL"])
def test_no_child_outlives_the_manager(event, tmp_path, how):
    log = tmp_path / "log"
    deaf = behind_a_script(scripted("uci", "--deaf", "--pid", tmp_path / "pid", "--log", log))
    with event.running(deaf, deaf, "--time", 600) as manager:
        wait_until(lambda: log.exists() and "go " in log.read_text())
        manager.send_signal(getattr(signal, how))
        assert manager.wait(60) != 0
    wait_until(lambda: all(map(is_gone, pids(tmp_path / "pid"))))
    assert event.games == []


@pytest.mark.parametrize(
    ("first", "second", "rule", "ending", "plies"),
    [
        ("score=900", "score=-900", ("--win-score", "800,2"), ("first", "adjudication"), 4),
        ("winrate=0.001", "winrate=0.999", ("--win-score", 800), ("second", "adjudication"), 7),
        ("score=900", "score=900", ("--win-score", "800,2"), (None, "length"), 12),
        ("score=900", "", ("--win-score", "800,2"), (None, "length"), 12),
        ("score=900", "score=-900", (), (None, "length"), 12),
        ("score=5", "score=-10", ("--draw-score", "10,1,10"), (None, "adjudication"), 10),
        ("score=5", "score=-11", ("--draw-score", "10,2,0"), (None, "length"), 12),
    ],
)
def test_adjudication_needs_both_engines(event, first, second, rule, ending, plies):
    scores = ("--player", 1, first, "--player", 2, second)
    event.run(PUPPET, PUPPET, *NAMED, *scores, *rule, "--games", 1, "--max-plies", 12, "--seed", 1)
    assert event.endings == [ending]
    assert len(event.games[0].moves) == plies


def test_a_game_with_a_count_is_counted_at_its_length(event):
    event.run("random", "random", "--ruleset", "go size=9 komi=90", *NAMED, *SHORT)
    assert event.endings == [("second", "length")]
