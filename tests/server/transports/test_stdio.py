"""`turnwire engine` on pipes, files and terminals."""

import os
import subprocess
from subprocess import PIPE

import pytest

from tests.support import TURNWIRE, converse


def test_a_file_as_windows_saves_it(tmp_path):
    script = tmp_path / "script.gtp"
    script.write_bytes(b"\xef\xbb\xbfboardsize 9\r\n" + b"name\r\n" * 30_000 + b"genmove b nodes=9")
    with script.open() as source:
        output = subprocess.check_output([TURNWIRE, "engine"], stdin=source, text=True)
    first, *names, move, _ = output.split("\n\n")
    assert (first, names, move[:2]) == ("=", ["= Turnwire"] * 30_000, "= ")


def test_a_terminal_is_left_as_it_was():
    keyboard, terminal = pytest.importorskip("pty").openpty()
    with subprocess.Popen([TURNWIRE, "engine"], stdin=terminal, stdout=PIPE) as process:
        os.write(keyboard, b"name\n\x04")
        assert process.stdout.read() == b"= Turnwire\n\n"
    assert process.returncode == 0
    assert os.get_blocking(terminal)
    os.close(keyboard)
    os.close(terminal)


def test_no_input_at_all():
    done = subprocess.run([TURNWIRE, "engine"], stdin=subprocess.DEVNULL, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_the_end_of_input_finishes_bounded_work():
    _, move, info = converse("boardsize 9\ngenmove b nodes=3000\nsearch-info")
    assert move.startswith("= ")
    assert info.startswith("= nodes=3000 ")


@pytest.mark.parametrize("command", ["lz-analyze B 1", "analyze interval=0"])
def test_the_end_of_input_stops_analysis(command):
    with subprocess.Popen([TURNWIRE, "engine"], stdin=PIPE, stdout=PIPE, text=True) as process:
        print(command, file=process.stdin, flush=True)
        assert process.stdout.readline() == "=\n"
        assert process.stdout.readline().startswith(("info move", "rank=1"))
        process.stdin.close()
        assert process.stdout.read().endswith("\n\n")
    assert process.returncode == 0


def test_a_failed_write_cancels_everything():
    process = subprocess.Popen([TURNWIRE, "engine"], stdin=PIPE, stdout=PIPE, stderr=PIPE)
    with process:
        process.stdout.close()
        process.stdin.write(b"name\ngenmove b time=1000\n")
        process.stdin.flush()
        assert (process.wait(60), process.stderr.read()) == (0, b"")


def test_what_a_plug_in_prints_stays_out_of_the_protocol(tmp_path):
    (tmp_path / "noisy.py").write_text(
        "print('loading')\ndef think(game, limit):\n    print('hmm')\n    return 'A1'\n"
    )
    assert converse("genmove b\n", "--engine", "python:noisy:think", cwd=tmp_path) == ["= A1"]


def test_an_unexpected_exception_is_one_failed_command(tmp_path):
    (tmp_path / "broken.py").write_text("def think(game, limit):\n    return 1 / 0\n")
    command = [TURNWIRE, "engine", "--engine", "python:broken:think"]
    done = subprocess.run(command, input=b"genmove b\nname\n", capture_output=True, cwd=tmp_path)
    assert done.stdout.startswith(b"? ")
    assert done.stdout.endswith(b"\n\n= Turnwire\n\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--ruleset", "draughts"], "no ruleset draughts; rulesets: asymmetric-chess, belife"),
        (["--ruleset", "belife size=4"], "size must be a whole number from 5 to 19, not 4"),
        (["--engine", "stockfish"], "stockfish names no engine; use builtin"),
        (["--option", "speed=1"], "no option speed; options: hash"),
    ],
)
def test_bad_flags_are_refused_at_once(arguments, cause):
    done = subprocess.run(
        [TURNWIRE, "engine", *arguments], input="", capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr
