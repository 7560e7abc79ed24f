import subprocess

import pytest
from click.testing import CliRunner
from rich.console import Console

from tests.scripted_engines import scripted
from tests.support import TURNWIRE, sampled_rulesets
from turnwire.cli import main
from turnwire.clients.terminal.board import draw
from turnwire.engine.records.formats import read_file
from turnwire.engine.rules.registry import new_game


def play(lines, *flags, engine="random"):
    words = ["play", "--engine", engine, "--move-time", "0.05", *flags]
    result = CliRunner().invoke(main, words, "\n".join(lines), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.mark.parametrize("ruleset", sampled_rulesets())
def test_every_ruleset_has_moves_hints_undo_and_saving(ruleset, tmp_path):
    game = new_game(ruleset)
    move = game.legal()[-1 if len(game.players) == 1 else 0]
    lines = ["help", "hint", move, f"save {tmp_path}/a b", "undo", "position", "rubbish"]
    output = play(lines, "--ruleset", ruleset, engine="builtin")
    assert "Hint: " in output and f"\n{game.position()}\n" in output and "rubbish is ill" in output
    saved = next(read_file(tmp_path / "a b"))
    assert saved.moves[0] == move and len(saved.moves) == len(game.players)


def test_two_people_play_to_mate_and_load_it(tmp_path):
    path = tmp_path / "game.pgn"
    lines = ["f3", "e7e5", "G2G4", "Qh4#", "a3", f"save {path}"]
    output = play(lines, "--ruleset", "chess", "--as", "both")
    assert "Game over: black wins (checkmate)" in output and "the game is over" in output
    assert "1. f3 e5 2. g4 Qh4# 0-1" in path.read_text()
    output = play(["undo", "resign", f"save {path}"], "--load", str(path), "--as", "both")
    assert "white wins (resign)" in output and "file exists" in output


def test_shogi_has_its_own_sides_and_says_why_a_move_is_refused():
    lines = ["P-7f", "P-3d", "Bx2b+", "R-8d", "resign"]
    output = play(lines, "--ruleset", "shogi", "--as", "both")
    assert "sente> P-7f" in output and "Sente holds: B×1" in output
    assert "R-8d is illegal: the rook's way is blocked" in output
    assert "Game over: sente wins (resign)" in output


def test_the_engine_opens_and_a_crash_loses_no_game():
    engine = scripted("uci", "--moves", "e2e4", "--crash", "2")
    output = play(["undo", "e5", "position"], "--ruleset", "chess", "--as", "b", engine=engine)
    assert "(white) plays e2e4 (e4)" in output and "no move to take back" in output
    assert "out of cheese" in output and "/4p3/4P3/" in output


def test_a_pipe_ends_the_sitting():
    words = [TURNWIRE, "play", "--ruleset", "go size=5", "--as", "both"]
    typed = "\ufeffc3\r\npass\r\npass\r\n".encode()
    done = subprocess.run(words, input=typed, capture_output=True, timeout=60)
    assert done.returncode == 0 and b"black wins (score)" in done.stdout


def test_the_board_reads_without_colour():
    game = new_game("go size=3")
    game.play("A1")
    game.play("C3")
    console = Console(color_system=None)
    with console.capture() as capture:
        console.print(draw(game.view(), game.players, hints=["B2"]))
    rows = [line[:13] for line in capture.get().splitlines()]
    assert (rows[1], rows[3]) == ("3  .  . (O) 3", "1  X  .  .  1") and "[" in rows[2]


def test_the_key_says_whose_pieces_are_whose_where_the_names_do_not():
    view = {"grid": "squares", "columns": ["a"], "rows": ["1"], "gestures": []}
    view |= {"kinds": {"pawn": {"name": "Pawn", "letter": "P"}}}
    view |= {"pieces": [{"cell": "a1", "kind": "pawn", "player": "red"}]}
    console = Console(color_system=None)
    with console.capture() as capture:
        console.print(draw(view, ("red", "rust")))
    assert "O is red's" in capture.get() and "X is rust's" in capture.get()


def test_dead_stones_are_marked_or_played_out(tmp_path):
    walls = [f"{column}{row}" for row in range(1, 10) for column in "EF"]
    lines = [
        *walls,
        *["H5", "C5", "H6", "C6", "pass", "C7", "pass", "pass", "resume", "B5", "pass", "pass"],
    ]
    lines += ["dead A1", "dead C5", f"save {tmp_path}/a.sgf"]
    output = play(lines, "--ruleset", "go size=9", "--as", "both")
    assert "no stone at A1" in output
    record = next(read_file(tmp_path / "a.sgf"))
    assert (record.outcome, record.margin, len(record.moves)) == (("black", "score"), 1.5, 29)


def test_a_flag_falls(monkeypatch):
    now = [0.0]

    async def slow_lines(lines=["e4", "d4"]):  # noqa: B006
        now[0] += 70
        return lines.pop(0) if lines else None

    monkeypatch.setattr("turnwire.clients.terminal.play.monotonic", lambda: now[0])
    monkeypatch.setattr("turnwire.clients.terminal.play.read_line", slow_lines)
    output = play([], "--ruleset", "chess", "--time", "30", "--byo-yomi", "3x30")
    assert "white: 0:30 in byo-yomi (2)" in output and "black wins (time)" in output
