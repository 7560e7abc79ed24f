import subprocess

import pytest

from tests.scripted_engines import scripted
from tests.support import TURNWIRE, program, turnwire_after
from turnwire.engine import new_game

MATE_IN_ONE = "position fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1"
MATED = "position fen R6k/8/6K1/8/8/8/8/8 b - - 1 1"


@pytest.fixture
async def gui(connect):
    gui = connect()
    gui.greeting = await gui.ask("readyok", "uci", "isready")
    return gui


def best_moves(lines):
    return [line.split()[1] for line in lines if line.startswith("bestmove")]


async def test_the_greeting_has_the_options_that_guis_know(gui):
    text = "\n".join(gui.greeting)
    assert text.startswith("id name Turnwire")
    for name in ("Hash", "Threads", "MultiPV", "Skill Level", "Move Overhead"):
        assert f"option name {name} type spin" in text
    assert "option name Ponder type check" in text
    assert "option name UCI_Variant type combo default chess var chess" in text
    assert text.count(" var elf-") == 3
    assert "option name Stalemate type combo default draw var draw var loss" in text


async def test_an_infinite_search_holds_even_a_mate_until_stop(gui):
    lines = await gui.ask("info", MATE_IN_ONE, "go infinite")
    assert not best_moves(lines + await gui.heard())
    assert best_moves(await gui.ask("bestmove", "stop") + await gui.finish()) == ["a1a8"]


async def test_an_idle_stop_prints_nothing_and_is_forgotten(gui):
    assert await gui.ask("readyok", "stop", "isready") == ["readyok"]
    gui.send("stop", "go infinite")
    assert not best_moves(await gui.heard())
    assert len(best_moves(await gui.finish())) == 1


@pytest.mark.parametrize("apart", [True, False])
async def test_isready_is_answered_during_a_search_which_goes_on(gui, apart):
    gui.send("position startpos", "go infinite")
    lines = await gui.until("info") if apart else []
    lines += await gui.ask("readyok", "isready") + await gui.until("info depth")
    assert not best_moves(lines)


@pytest.mark.parametrize(
    "limit",
    [
        *("wtime 2000 btime -170671 winc 20 binc 20", "wtime 0 btime 0", "movetime 1"),
        *("wtime 100", "btime 100", "wtime -5 btime 10 movestogo 0", "depth 0", "nodes 1"),
        *("mate 1", "movetime 1 depth x", "movetime 0.5 nodes " + "9" * 30),
    ],
)
async def test_odd_limits_get_a_legal_move(gui, limit):
    lines = await gui.ask("bestmove", f"go {limit}")
    assert best_moves(lines)[0] in new_game("chess").legal()
    assert " score " in lines[-2]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("setoption name Hash value lots", "lots"),
        ("setoption name UCI_Variant value bughouse", "bughouse"),
        ("setoption name Nonsense value 1", "Nonsense"),
        ("nonsense", "nonsense"),
    ],
)
async def test_bad_input_is_named_and_the_position_stands(gui, command, cause):
    lines = await gui.ask("bestmove", MATE_IN_ONE, command, "go depth 2")
    assert lines[0].startswith("info string") and cause in lines[0]
    assert best_moves(lines) == ["a1a8"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("position startpos moves e2e4 e5e6", "e5e6"),
        ("position fen 8/8/8/8/8/8/8/8 w - - 0 1", "king"),
        ("position sideways", "startpos"),
        pytest.param("position startpos moves " + "e2e4 " * 250_000, "at most", id="overlong"),
    ],
)
async def test_a_refused_position_leaves_no_move_until_another_is_accepted(gui, command, cause):
    lines = await gui.ask("bestmove", MATE_IN_ONE, command, "go depth 2")
    assert lines[0].startswith("info string") and cause in lines[0]
    assert best_moves(lines) == ["0000"]
    assert await gui.ask("readyok", "go infinite", "isready") + await gui.heard() == ["readyok"]
    assert best_moves(await gui.ask("bestmove", "stop")) == ["0000"]
    assert best_moves(await gui.ask("bestmove", MATE_IN_ONE, "go depth 2")) == ["a1a8"]


@pytest.mark.parametrize(
    ("position", "moves", "only", "best"),
    [
        ("r3k2r/8/8/8/8/8/8/R3K2R w KQkq -", "", "e1a1", "e1c1"),
        ("r3k2r/8/8/8/8/8/8/R3K2R w KQkq -", "e1h1 e8a8", "f1f7", "f1f7"),
        ("3k4/8/8/8/8/8/K7/4R3 w - -", "", "e1h1", "e1h1"),
        ("r3k2r/8/8/8/8/8/8/R3K2R w Qkq -", "e1h1", "e8e7", "0000"),
        ("r3k2r/8/8/8/8/8/8/R3K2R w KQkq -", "e8h8", "e8e7", "0000"),
    ],
)
async def test_a_king_onto_its_rook_is_castling(gui, position, moves, only, best):
    gui.send(f"position fen {position} 0 1 moves {moves}")
    assert best_moves(await gui.ask("bestmove", f"go depth 1 searchmoves {only}")) == [best]


async def test_show_wdl_adds_chances_that_follow_the_score(gui):
    async def chances(position):
        words = (await gui.ask("bestmove", position, "go depth 3"))[-2].split()
        return [int(n) for n in words[words.index("wdl") + 1 :][:3]] if "wdl" in words else None

    assert await chances(MATE_IN_ONE) is None
    gui.send("setoption name UCI_ShowWDL value true")
    assert await chances(MATE_IN_ONE) == [1000, 0, 0]
    level = await chances("position startpos")
    behind = await chances("position startpos moves e2e4 e7e5 d1h5 b8c6 h5e5 c6e5")
    assert sum(level) == sum(behind) == 1000
    assert min(level) > 0 and level[1] == max(level) and behind[2] > 900


async def test_unknown_leading_words_and_any_whitespace_are_skipped(gui):
    gui.send("setoption name UCI_Opponent value none none human Ann")
    assert await gui.ask("readyok", "", " joho\t isready \r") == ["readyok"]


@pytest.mark.parametrize(("go", "release"), [("infinite", "stop"), ("ponder", "ponderhit")])
async def test_with_no_move_the_null_move_waits_its_turn(gui, go, release):
    gui.send(MATED, f"go {go}")
    assert await gui.heard() == []
    assert await gui.ask("bestmove", release) == ["info depth 0 score mate 0", "bestmove 0000"]


@pytest.mark.parametrize("release", ["stop", "ponderhit"])
async def test_pondering_outlasts_its_limit_and_ends_in_one_move(gui, release):
    gui.send("position startpos moves e2e4 e7e5", "go ponder wtime 30 btime 30")
    assert not best_moves(await gui.heard())
    assert len(best_moves(await gui.ask("bestmove", release) + await gui.finish())) == 1


async def test_each_pipelined_go_gets_one_move(gui):
    gui.send("go infinite", MATE_IN_ONE, "stop", "go ponder depth 2", "ponderhit", "go infinite")
    gui.send("go depth 2")
    assert best_moves(await gui.finish())[1:] == ["a1a8"] * 3


async def test_searchmoves_and_multipv(gui):
    gui.send("setoption name multipv value 2")
    lines = await gui.ask("bestmove", "go searchmoves a2a3 h2h3 h2h4 e2e5 depth 3")
    assert "e2e5" in lines[0]
    assert [line.split(" multipv ")[1][0] for line in lines[-3:-1]] == ["1", "2"]
    assert best_moves(lines)[0] in ("a2a3", "h2h3", "h2h4")


@pytest.mark.parametrize(
    ("settings", "ruleset"),
    [
        ({"UCI_Variant": "elf-orc"}, "white=elf black=orc"),
        ({"Setup": "free"}, "setup=free"),
        ({"Setup": "free", "UCI_Variant": "orc-elf", "setup": "standard"}, "white=orc black=elf"),
    ],
)
async def test_variants_and_optional_rules_change_the_game(gui, settings, ruleset):
    gui.send(*(f"setoption name {name} value {value}" for name, value in settings.items()))
    lines = await gui.ask("Nodes", "ucinewgame", "position startpos", "go perft 1")
    legal = new_game(f"asymmetric-chess {ruleset}").legal()
    assert lines == [*(f"{move}: 1" for move in legal), "", f"Nodes searched: {len(legal)}"]


async def test_a_new_rule_keeps_the_position(gui):
    gui.send("position fen 7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "setoption name Stalemate value loss")
    assert await gui.ask("bestmove", "go") == ["info depth 0 score mate 0", "bestmove 0000"]


async def test_a_stop_is_read_however_much_waits_for_it(gui):
    await gui.ask("info", "go infinite", *["debug on"] * 10_000)
    assert gui.reading
    await gui.ask("bestmove", *["debug " + "x" * 2**19] * 5)


async def test_a_script_may_quit_right_after_perft(gui):
    gui.send("go perft 3", "quit")
    assert "Nodes searched: 8902" in await gui.finish()


async def test_an_engine_s_failure_is_told_and_the_go_is_answered(connect):
    lines = await connect(scripted("uci", "--illegal")).ask("bestmove", "uci", "go depth 1")
    assert "a1a1" in lines[-2] and lines[-1] == "bestmove 0000"


async def test_a_remote_client_cannot_name_files_or_reach_a_wrapped_engine(connect, tmp_path):
    gui = connect(f"uci:{program('stockfish')}", local=False)
    greeting = "\n".join(await gui.ask("uciok", "uci"))
    assert "Skill Level" in greeting and "string" not in greeting and "elf" not in greeting
    assert greeting.count("name MultiPV") == 1
    log = tmp_path / "log"
    lines = await gui.ask(
        "readyok", f"setoption name Debug Log File value {log}", "eval", "isready"
    )
    assert "operator" in lines[0] and lines[1:] == ["info string no command eval", "readyok"]
    assert not log.exists()


def test_bounded_work_is_answered_after_the_input_ends():
    script = "uci\nposition startpos\ngo depth 3"
    done = subprocess.run([TURNWIRE, "engine"], input=script, capture_output=True, text=True)
    assert done.returncode == 0 and "info depth 3" in done.stdout
    assert len(best_moves(done.stdout.splitlines())) == 1


NO_TIMER_RINGS = """
import asyncio, sys

sys.modules["turnwire.engine.support.fast_loop"] = None
asyncio.BaseEventLoop.time = lambda loop: 0.0
"""


@pytest.mark.parametrize(
    "command", [[TURNWIRE], turnwire_after(NO_TIMER_RINGS)], ids=["as it is", "with no timers"]
)
def test_the_end_of_input_ends_an_infinite_search(command):
    """It ends even where the loop's clock stands still, so it waits for no timeout."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "engine"], **pipes) as engine:
        print("uci\ngo infinite", file=engine.stdin, flush=True)
        next(line for line in engine.stdout if line.startswith("info depth"))
        try:
            rest, _ = engine.communicate(timeout=60)
        finally:
            engine.kill()
    assert len(best_moves(rest.splitlines())) == 1 and engine.returncode == 0
