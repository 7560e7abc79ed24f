"""What each Go GUI and server client sends, and what it needs to read back."""

import json
import re

import pytest

from tests.server.peer import TextPeer
from tests.support import converse
from turnwire.engine import Clock, Limit
from turnwire.protocol.go import katago, leela
from turnwire.server.clocks import SessionClocks, TimeCaps

KO = ["boardsize 5", "set_position b A2 b B1 b B3 w C1 w C3 w D2 w B2", "play b C2"]


def replies(*commands, ruleset="go size=9"):
    return converse("\n".join(commands) + "\n", "--ruleset", ruleset, "--option", "move-time=30")


@pytest.fixture
def gui(server):
    with TextPeer(server.port) as gui:
        assert gui.ask("boardsize 5") == "="
        yield gui


def report(gui, command, visits=300):
    """One line of an analysis that is under way, which the next command then ends."""
    gui.send(f"{command}\n")
    assert re.fullmatch(r"=\d*\n", gui.line())
    while sum(map(int, re.findall(r" visits (\d+)", line := gui.line().strip()))) < visits:
        assert line.startswith("info move ")
    gui.send("protocol_version\n")
    while gui.line() != "\n":
        pass
    assert gui.reply() == "= 2"
    return line


def test_sabaki_picks_analyze_and_reads_whole_win_rates(gui):
    known = gui.ask("list_commands")[2:].split("\n")
    command = next(name for name in ("analyze", "kata-analyze", "lz-analyze") if name in known)
    for entry in report(gui, f"{command} B 5").split("info ")[1:]:
        assert re.fullmatch(r"move \w+ visits \d+ winrate \d+ .*pv( ([A-E]\d|pass))+ ?", entry)


def test_analyze_keeps_its_own_form_without_an_interval():
    assert replies("analyze b nodes=20")[0].startswith("=\nrank=1 ")


def test_lizzie_starts_without_a_warning(gui):
    name, version = gui.ask("1 name"), gui.ask("2 version")
    assert name == "=1 Turnwire"
    assert int(version.split(" ")[1].split(".")[1]) >= 17
    assert f" version={version[3:]} " in gui.ask("hello")
    avoided = report(gui, "3 lz-analyze 1 avoid b C3 30 avoid w C3 30")
    assert "C3" not in [line.moves[0] for line in leela.read_info(avoided).lines]


@pytest.mark.parametrize("command", ["lz-analyze", "kata-analyze"])
def test_maxmoves_cuts_the_candidates(gui, command):
    assert report(gui, f"{command} b 1 maxmoves 5").count("info move") == 5


def test_kata_analyze_is_from_the_movers_side(gui):
    stones = " ".join(f"b {column}{row}" for column in "BD" for row in range(1, 6))
    assert gui.ask(f"set_position {stones} w A5") == "="
    for colour, sign in (("black", 1), ("white", -1)):
        line = report(gui, f"kata-analyze {colour} 1 ownership true rootInfo true pvVisits true")
        info = katago.read_info(line)
        assert sign * (info.lines[0].winrate - 0.5) > 0.3
        assert sign * info.lines[0].score > 500
        assert len(info.ownership) == 25
        assert all(sign * share > 0 for share in info.ownership[1::5])
        assert info.nodes >= sum(line.visits for line in info.lines)
    assert "ownership" not in report(gui, "kata-analyze 1")


def test_kata_searches_play_only_as_genmove():
    searches = "kata-search_analyze b 1", "kata-search b", "kata-genmove_analyze white 1"
    searched, move, played, history, time = replies(*searches, "history", "cputime")
    assert re.fullmatch(r"=\n(info .* winrate [01]\.\d+ .*\n)*play \w+", searched)
    assert " visits 0 " not in searched
    assert re.fullmatch(r"= [A-J]\d", move)
    assert history == f"= player=white move={played.split()[-1]}"
    assert float(time[2:]) > 0


def test_input_cancels_a_cancellable_search(gui):
    gui.ask("set-option move-time 10")
    assert re.fullmatch(r"= [A-E]\d", gui.ask("kata-search_cancellable b"))
    gui.ask("set-option move-time 100000")
    assert gui.ask("kata-search_cancellable b\n") == "= cancelled"
    assert gui.ask("kata-search_analyze_cancellable b\n").endswith("\nplay cancelled")
    assert gui.ask("history") == "="


@pytest.mark.parametrize(
    "command",
    [
        "kgs-rules japanese",
        "kata-set-rules japanese",
        f"kata-set-rules {json.dumps(katago.RULES['japanese'])}",
    ],
)
def test_japanese_rules_allow_a_recapture_that_superko_bars(command):
    cycle = [*KO, "play w pass", "play b pass", "play w B2"]
    *_, barred, changed, allowed, back, ruleset = replies(
        *cycle, command, "play w B2", "kgs-rules chinese", "ruleset"
    )
    assert (barred, changed, allowed) == ("? illegal move", "=", "=")
    assert back.startswith("? the game so far is against the chinese rules")
    assert ruleset.endswith("rules=japanese")


@pytest.mark.parametrize("name", katago.RULES)
def test_rules_outlast_a_game_and_are_read_back(name):
    *_, fields, ruleset = replies(
        f"kgs-rules {name.replace('-', '_')}", "clear_board", "kata-get-rules", "ruleset"
    )
    assert json.loads(fields[2:]) == katago.RULES[name]
    assert ruleset.endswith(f"rules={name}")


def test_rules_that_we_lack_are_refused_by_name():
    tax, _, same = replies("kata-set-rule tax ALL", "kata-set-rule ko positional", "ruleset")
    assert "tax ALL" in tax and same.endswith("rules=chinese")
    assert replies("kgs-rules aga", ruleset="belife") == ["? belife has none of Go's rules"]


@pytest.mark.parametrize("stones", ["b A1 w A1", "b", "b Z9", "x A1", "b pass", "b A1 w A2 w B1"])
@pytest.mark.parametrize("command", ["set_position", "gogui-setup"])
def test_a_bad_setup_changes_nothing(command, stones):
    _, refusal, history = replies("play b E5", f"{command} {stones}", "history")
    assert refusal.startswith("? ")
    assert history == "= player=black move=E5"


def test_set_position_replaces_and_gogui_setup_adds():
    script = "play b B2", "set_position w A1", "gogui-setup B C3 W A3", "gogui-setup_player W"
    *_, board, turn, undo = replies(
        *script, "gogui-rules_board", "turn", "undo", ruleset="go size=3"
    )
    assert (board, turn, undo) == ("= O . X\n. . .\nO . .", "= white", "? cannot undo")


def test_a_loaded_records_own_result_is_saved_until_play_moves_on(tmp_path):
    (tmp_path / "a.sgf").write_text("(;SZ[5]RU[AGA]PB[Ann]RE[W+35.5];B[cc];W[];B[])")
    saved = replies(f"loadsgf {tmp_path / 'a.sgf'}", "printsgf", "undo", "printsgf")
    assert "RE[W+35.5]" in saved[1] and "RU[AGA]" in saved[1] and "KM" not in saved[1]
    assert "RE[" not in saved[3] and "PB[Ann]" in saved[3]


def test_printsgf_gives_what_loadsgf_reads(tmp_path, gui):
    path = tmp_path / "game.sgf"
    game = "kgs-rules japanese", "komi 0.5", "set_position b A1 w B2", "play w C3", "position"
    *_, position, text, saved, lost, _ = replies(
        *game, "printsgf", f"printsgf {path}", f"printsgf {tmp_path}", "kgs-game_over"
    )
    assert (saved, path.read_text().strip()) == ("=", text[2:])
    assert lost.startswith("? cannot save")
    loaded = replies(f"loadsgf {path}", "position", "get_komi", "ruleset")
    assert loaded[1:3] == [position, "= 0.5"] and loaded[3].endswith("rules=japanese")
    assert gui.ask(f"printsgf {tmp_path / 'other.sgf'}").endswith("needs stdin")
    assert gui.ask("printsgf -").startswith("= (;")
    assert list(tmp_path.glob("*.sgf")) == [path]


def test_under_the_recipe_for_cgos_dead_stones_are_taken_before_passing():
    """Black has won, unless the stones at the top are left to count as alive."""
    walls = " ".join(f"b {column}3 w {column}2" for column in "ABCDEFG")
    start = f"set_position {walls} w B6 w F6", "komi 7.5"
    turns = ["play w pass", "genmove b nodes=500"] * 16
    answers = replies(*start, *turns, "final_score", ruleset="go size=7 rules=tromp-taylor")
    assert answers[3] != "= pass"
    assert answers[-1].startswith("= B+")


def test_gtp2ogs_sets_a_fischer_clock():
    settings = "kata-time_settings fischer-capped 60 30 60 -1"
    systems, *_, clocks = replies(
        "kata-list_time_settings", settings, "time_left white 12 0", "genmove b nodes=1", "clocks"
    )
    assert "fischer-capped" in systems.split()
    assert re.findall(r"remaining=(\S+) increment=30", clocks) == ["60", "12"]


@pytest.mark.parametrize(
    "words", ["fischer 1", "fischer -1 1", "absolute -1", "fischer-capped 9 1 5 -1", "hourglass 5"]
)
def test_bad_time_settings_leave_the_clocks(words):
    before, refusal, after = replies(
        "kata-time_settings byoyomi 1.5 2 3", "clocks", f"kata-time_settings {words}", "clocks"
    )[1:]
    assert refusal.startswith("? ") and before == after and "periods=3" in after


def test_a_cap_on_a_move_bounds_the_search():
    clocks = SessionClocks()
    clocks.set_control(Clock(600, 5), ("black", "white"), TimeCaps(move=2))
    assert [clocks.add_to(Limit(time=time)).time for time in (None, 1, 3)] == [2, 1, 2]
