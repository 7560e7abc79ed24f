"""GTP, as Go GUIs and servers use it."""

import json
import re
import subprocess

import pytest

from tests.support import ROOT, TURNWIRE, converse, missing, program
from turnwire.engine import Clock
from turnwire.server.clocks import SessionClocks

NINE = ("--ruleset", "go size=9", "--option", "move-time=30")
VERTEX = r"= ([A-HJ][1-9]|pass)"


def replies(*commands, arguments=NINE):
    return converse("\n".join(commands) + "\n", *arguments)


def test_ids_comments_and_control_characters():
    assert converse("7 name\n8 nonsense\n# note\n\n9\tkomi 6.5 # x\r\n0 NAME\n") == [
        "=7 Turnwire",
        "?8 unknown command",
        "=9",
        "?0 unknown command",
    ]


def test_the_fixed_error_texts():
    script = ["boardsize 26", "play b E5", "play w e5", "undo", "undo", "loadsgf /no/such.sgf"]
    assert replies(*script, "set-ruleset chess", "final_score") == [
        "? unacceptable size",
        "=",
        "? illegal move",
        "=",
        "? cannot undo",
        "? cannot load file",
        "=",
        "? cannot score",
    ]


def test_every_command_of_gtp_2_is_listed():
    standard = """protocol_version name version known_command list_commands quit boardsize
        clear_board komi fixed_handicap place_free_handicap set_free_handicap play genmove undo
        time_settings time_left final_score final_status_list loadsgf reg_genmove showboard"""
    listed, known, unknown = replies("list_commands", "known_command undo", "known_command x")
    assert set(standard.split()) <= set(listed[2:].split("\n"))
    assert (known, unknown) == ("= true", "= false")


def test_quit_is_answered_and_ends_the_session():
    assert replies("quit", "name") == ["="]


def test_one_colour_may_move_twice():
    *_, history, _, _, turn = replies(
        "play w A1", "play w B1", "genmove w", "history", "undo", "undo", "turn"
    )
    assert re.findall(r"player=(\w+)", history) == ["white"] * 3
    assert turn == "= black"


def test_clear_board_and_komi_keep_what_they_should():
    script = ["komi -3.25", "boardsize 5", "time_settings 60 0 0", "play b C3", "komi 0.5"]
    *_, history, _, ruleset, clocks = replies(
        *script, "history", "clear_board", "ruleset", "clocks"
    )
    assert history == "= player=black move=C3"
    assert ruleset == "= name=go size=5 komi=0.5 rules=chinese"
    assert clocks.count("remaining=60 ") == 2


def test_reg_genmove_plays_nothing():
    move, history = replies("reg_genmove w", "history")
    assert re.fullmatch(VERTEX, move)
    assert history == "="


@pytest.mark.parametrize("size", [7, 8, 9, 13, 19])
def test_fixed_handicap_is_gnu_gos(size):
    script = "".join(f"boardsize {size}\nfixed_handicap {n}\n" for n in range(2, 11))
    theirs = subprocess.check_output([program("gnugo"), "--mode", "gtp"], input=script, text=True)
    for ours, expected in zip(converse(script)[1::2], theirs.split("\n\n")[1::2], strict=True):
        assert ours[0] == expected[0]
        assert ours[0] == "?" or sorted(ours.split()) == sorted(expected.split())


def test_handicap_stones_need_an_empty_board_and_stay():
    assert replies("fixed_handicap 2", "undo", "turn", "place_free_handicap 2")[1:] == [
        "? cannot undo",
        "= white",
        "? board not empty",
    ]
    bad = ["set_free_handicap A1", "set_free_handicap A1 a1", "set_free_handicap A1 pass"]
    *refusals, accepted, _, free = replies(
        *bad, "set_free_handicap A1 B2", "clear_board", "place_free_handicap 12"
    )
    assert all(refusal.startswith("? bad vertex list") for refusal in refusals)
    assert accepted == "="
    assert 2 <= len(set(free.split()[1:])) <= 12


def test_loadsgf_stops_before_the_move(tmp_path):
    path = tmp_path / "a game.sgf"
    path.write_text("(;GM[1]SZ[13]KM[5.5];B[aa];W[bb];B[cc])")
    _, history, ruleset, _, whole = replies(
        f"loadsgf {json.dumps(str(path))} 3", "history", "ruleset", f'loadsgf "{path}"', "history"
    )
    assert history == "= player=black move=A13\nplayer=white move=B12"
    assert "size=13 komi=5.5" in ruleset
    assert whole.count("move=") == 3


def test_undo_after_a_resignation_takes_back_the_last_move(tmp_path):
    (tmp_path / "quitter.py").write_text("def think(game, limit):\n    return 'resign'\n")
    script = "play b D4\ngenmove w\nundo\nhistory\n"
    answers = converse(script, "--engine", "python:quitter:think", cwd=tmp_path)
    assert answers == ["=", "= resign", "=", "="]


def test_play_resumes_after_two_passes():
    *_, legal, move, _ = replies("play b pass", "play w pass", "legal", "genmove b", "play w A1")
    assert legal == "="
    assert re.fullmatch(VERTEX, move)


def test_the_latest_time_settings_rule():
    script = ["time_settings 0 1 1", "genmove b", "time_settings 0 10 1", "clocks"]
    _, move, _, clocks, _, _, unlimited = replies(
        *script, "time_settings 0 1 0", "time_left b 0 0", "clocks"
    )
    assert re.fullmatch(VERTEX, move)
    assert clocks.count("period=10 period-moves=1") == 2
    assert unlimited == "="


def test_time_left_counts_stones_or_periods():
    _, _, canadian, _, _, byoyomi, bad = replies(
        *("kgs-time_settings canadian 60 100 10", "time_left b 42 3", "clocks"),
        *("kgs-time_settings byoyomi 60 30 5", "time_left b 30 2", "clocks"),
        "kgs-time_settings hourglass 1",
    )
    assert "black remaining=42 increment=0 moves-to-go=3" in canadian
    assert (
        "black remaining=0 increment=0 moves-to-go=0 period=30 period-moves=1 periods=2" in byoyomi
    )
    assert bad.startswith("? syntax error")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (Clock(10, 1), Clock(9, 1)),
        (Clock(1), Clock(0)),
        (Clock(1, period=10, period_moves=5), Clock(9, moves=4, period=10, period_moves=5)),
        (Clock(3, 0, 1, 10, 5), Clock(10, 0, 5, 10, 5)),
        (Clock(0, period=10), Clock(0, period=10)),
    ],
)
def test_a_move_of_two_seconds_runs_the_clock_down(before, after):
    clocks = SessionClocks()
    clocks.set_control(before, ("black",))
    clocks.charge("black", 2)
    assert clocks.now["black"] == after


def settled_board_with_a_dead_stone():
    black = [f"play b {column}{row}" for column in "DE" for row in range(1, 10)]
    white = [f"play w {column}{row}" for column in "FG" for row in range(1, 10)]
    return [*black, *white, "play w B5", "play w pass"]


def test_dead_stones_are_named_counted_and_cleaned_up():
    script = ["final_status_list dead", "final_score", "kgs-genmove_cleanup b nodes=500"]
    dead, score, move = replies(*settled_board_with_a_dead_stone(), *script)[-3:]
    assert (dead, score) == ("= B5", "= B+1.5")
    assert re.fullmatch(r"= [A-HJ][1-9]", move)


def test_lz_analyze_ends_at_an_empty_line():
    analysis, name = replies("3 lz-analyze B 50", "", "name")
    head, *lines = analysis.split("\n")
    assert (head, name) == ("=3", "= Turnwire")
    assert lines
    for line in lines:
        assert re.match(r"info move \w+ visits \d+ winrate \d+ prior \d+ lcb \d+ order 0 pv ", line)


def test_lz_genmove_analyze_is_not_ended_by_input():
    analysis, info, history = replies("lz-genmove_analyze w 1", "search-info", "history")
    move = re.fullmatch(r"=\n(info .*\n)+play (\w+)", analysis)[2]
    assert history == f"= player=white move={move}"
    assert float(re.search(r"seconds=(\S+)", info)[1]) > 0.005


def test_lz_allow_and_avoid():
    analysis, refusal = replies("lz-genmove_analyze b allow b A1,B1 1 avoid b B1 1", "lz-analyze x")
    assert analysis.endswith("play A1")
    assert refusal.startswith("? the colour must be")


def test_gogui_interrupt_stops_a_search():
    assert re.fullmatch(VERTEX, replies("genmove b time=1000", "# interrupt")[0])


def test_gogui_rules():
    names = "game_id board_size side_to_move board captured_count legal_moves final_result"
    script = ["play b A2", "play w A1", "play b B1", *(f"gogui-rules_{n}" for n in names.split())]
    assert replies(*script, arguments=["--ruleset", "go size=3"])[3:] == [
        "= Go",
        "= 3",
        "= white",
        "= . . .\nX . .\n. X .",
        "= 1 0",
        "= A3 B3 C3 B2 C2 C1 pass",
        "= The game is not over.",
    ]


def test_goguis_analyze_commands_all_work_and_place_belifes_kinds():
    belife = ["--ruleset", "belife size=5", "--option", "move-time=20"]
    entries = replies("gogui-analyze_commands", arguments=belife)[0][2:].split("\n")
    commands = [entry.split("/")[2].replace("%s", "W@a1") for entry in entries]
    points = iter(["A3", "B3", "C3", "D3", "E3"])
    commands = [re.sub("%p", lambda _: next(points), command) for command in commands]
    *answers, labels = replies(*commands, "gogui-rules_board_gfx", arguments=belife)
    assert all(answer.startswith("=") for answer in answers)
    assert sorted(labels.split()[3::2]) == sorted("WCWEMG")


def test_a_whole_game_against_gnu_go():
    def start(*command):
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

        def ask(line):
            print(line, file=process.stdin, flush=True)
            reply = "".join(iter(process.stdout.readline, "\n"))
            assert reply.startswith("="), (line, reply)
            return reply[1:].strip()

        ask("boardsize 9")
        ask("komi 7.5")
        return process, ask

    rules = ["--chinese-rules", "--positional-superko", "--capture-all-dead", "--never-resign"]
    theirs, gnugo = start(program("gnugo"), "--mode", "gtp", "--level", "1", "--seed", "1", *rules)
    ours, turnwire = start(TURNWIRE, "engine", "--option", "resign=false")
    with theirs, ours:
        moves = []
        while moves[-2:] != ["pass", "pass"]:
            if len(moves) % 2:
                moves.append(gnugo("genmove w").lower())
                turnwire(f"play w {moves[-1]}")
            else:
                moves.append(turnwire("genmove b nodes=1000").lower())
                gnugo(f"play b {moves[-1]}")
        assert len(moves) > 20
        assert turnwire("result").startswith("over=true")
        assert turnwire("final_score")[0] == gnugo("final_score")[0]


@pytest.mark.parametrize("remote", [False, True])
def test_sabakis_controller_plays_and_analyses(remote, server):
    node = program("node", "nodejs")
    if not (ROOT / "tests/sabaki/node_modules/@sabaki/gtp").exists():
        missing("the npm package @sabaki/gtp: npm install --prefix tests/sabaki")
    arguments = ["connect", server.spec] if remote else ["engine"]
    command = [node, ROOT / "tests/sabaki/drive.js", TURNWIRE, *arguments]
    seen = json.loads(subprocess.check_output(command, timeout=120))
    assert seen["name"] == "Turnwire"
    assert seen["reports"] >= 3
    assert seen["result"].startswith("over=true")
    assert seen["history"] == seen["tracked"]
    assert len(seen["history"]) > 10
