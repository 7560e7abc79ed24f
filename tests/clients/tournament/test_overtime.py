"""`--byo-yomi`, from the flag to each kind of engine and back into the files."""

import pytest

from tests.clients.tournament.helpers import player, turnwire
from tests.scripted_engines import scripted
from turnwire.clients.tournament.store.event_store import EventStore

GO = ("--ruleset", "go size=9")
SHORT = ("--games", 1, "--max-plies", 4)


def test_overtime_follows_the_main_time_and_is_kept(event, move_times):
    move_times["slow"] = 0.02
    plan = (
        "random",
        "random",
        "--player",
        1,
        "name=slow",
        *GO,
        "--time",
        0.01,
        "--byo-yomi",
        "3x60",
        *SHORT,
    )
    event.run(*plan, "--margin", 0)
    assert [note.clock for note in event.games[0].notes[::2]] == [60, 60]
    assert "OT[3x60 byo-yomi]" in event.export("sgf")
    assert "byo-yomi=3x60" in event.refusal(*plan, "--byo-yomi", "2x60")


def test_the_last_period_loses(event, move_times):
    move_times["slow"] = 0.31  # Both periods and the margin come to 0.3 s.
    slow = ("--player", 1, "name=slow pause=600 byo-yomi=2x0.05")
    event.run(player("Puppet"), "random", *slow, *SHORT)
    assert event.endings == [("random", "time")]


def test_overtime_alone_is_added_to_a_limit(event, tmp_path):
    players = ("", 'byo-yomi = "25/600"', "nodes = 5")
    tables = "".join(f'[[player]]\nengine = "random"\n{words}\n' for words in players)
    (tmp_path / "event.toml").write_text(f'time = 60\nbyo-yomi = "1x1"\n{tables}')
    for games in (1, 2):
        event.run(tmp_path / "event.toml", "--byo-yomi", "3 X 9", *SHORT, "--games", games)
    with EventStore.read(event.path) as store:
        controls = [str(p.control) for p in store.plan.players]
    assert controls == ["time=60 byo-yomi=3x9", "time=60 byo-yomi=25/600", "nodes=5"]
    assert "byo-yomi=25/600" in turnwire("report", event.path)


@pytest.mark.parametrize(
    ("dialect", "ruleset", "told"),
    [
        ("gtp", "go", "time_settings 0 30 1\ntime_left b 30 1\n"),
        ("uci", "chess", "go wtime 30000 btime 30000 movestogo 1\n"),
        ("cecp", "chess", "time 3000\n"),
    ],
)
def test_each_dialect_is_told_of_it(event, tmp_path, dialect, ruleset, told):
    engine = scripted(dialect, "--log", tmp_path / "log")
    event.run(engine, "random", "--ruleset", ruleset, "--time", 0, "--byo-yomi", "3x30", *SHORT)
    assert told in (tmp_path / "log").read_text()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--byo-yomi", "30"), "PERIODSxSECONDS"),
        (("--byo-yomi", "0x30"), "PERIODS must be"),
        (("--byo-yomi", "3x30", "--time", "40/60"), "cannot follow"),
        (("--time", "0"), "BASE must be"),
        (("--byo-yomi", "3x30", "--ruleset", "five-elements"), "two players"),
        (("--byo-yomi", "3x0.5", *GO), "whole seconds"),
    ],
)
def test_what_cannot_be_honoured_is_refused(event, flags, cause):
    assert cause in event.refusal("random", scripted("gtp"), *flags)
