import os
import re
import shlex
import signal
import subprocess

import pytest
from click.testing import CliRunner

from tests.engine.games.five_elements.positions import LONG
from tests.support import ROOT, TURNWIRE, posix_only, turnwire_after
from turnwire.cli import main
from turnwire.engine.games.five_elements.game import FiveElements

MANUAL = "".join(path.read_text() for path in sorted(ROOT.glob("docs/games/five-elements*.md")))
SHORT = "@A1..F1 - clear:F 3"
PAUSE_AT_A_SOLUTION = """
import time
from turnwire.cli import puzzles
from turnwire.engine.games.five_elements.solver.searcher import Solver

def solve(solver, job, solve=Solver.solve):
    def report(info):
        job.report(info)
        while info.lines and not job.signal.stopped:
            time.sleep(0.001)

    return solve(solver, job._replace(report=report, interval=0))

Solver.solve, puzzles._LOG_INTERVAL = solve, 0
"""


def run(*arguments, code=0, **how):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False, **how)
    assert result.exit_code == code, result.output
    return result.output


@pytest.mark.parametrize("line", re.findall(r"^turnwire ((?:solve|levels).*)", MANUAL, re.M))
def test_the_commands_of_the_manual_run(line):
    assert run(*shlex.split(line, comments=True))


def test_the_level_file_of_the_manual_is_sound():
    [sample] = re.findall(r"```levels\n(.*?)```", MANUAL, re.S)
    assert run("levels", "check", "-", input=sample).count("proved") == 3


def test_solve_prints_each_turn_with_its_reactions_and_board():
    output = run("solve", *SHORT.split())
    assert re.search(r"1\. b1c1.*@ +\(A1\).*2\. c1d1.*controls Fire 1 on e1", output, re.S)
    assert output.endswith("status=optimal moves=b1c1,c1d1\n")


def test_solve_takes_a_file_as_windows_saves_it(tmp_path):
    path = tmp_path / "levels.txt"
    path.write_bytes(f"Café [b]\r\n{SHORT}\r\n@W1. - clear 3\r\n".encode("utf-16"))
    assert re.findall(r"status=(\w+)", run("solve", "--brief", str(path))) == [
        "optimal",
        "unsolvable",
    ]
    assert "Café [b]" in run("levels", "list", str(path))
    assert "Café [b]" in run("levels", "show", str(path))


def test_solve_says_what_it_could_not_prove():
    assert "status=solved" in run("solve", "--brief", "--memory", "1", LONG)
    assert "status=unknown" in run("solve", "--brief", "--time", "0", LONG)


@posix_only
def test_an_interrupt_prints_the_best_so_far():
    command = [*turnwire_after(PAUSE_AT_A_SOLUTION), "solve", "--brief", "--time", "999", LONG]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        next(line for line in process.stderr if b"best so far" in line)
        process.send_signal(signal.SIGINT)
        assert process.communicate()[0].startswith(b"status=solved moves=")
    assert process.returncode == 130


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "0"], "level must be a whole number from 1"),
        (["solve", "missing.txt"], "missing.txt is no file, level or position"),
        (["solve", "@A1F1 - clear 3"], "not settled: b1, c1"),
        (["solve", "1", "--time", "nan"], "--time must be a number"),
        (["solve", "-"], "stdin: line 2: cell b1"),
        (["levels", "generate", "--goal", "win"], "the goal must be"),
    ],
)
def test_bad_input_is_named(arguments, message):
    assert message in run(*arguments, code=1, input="...\n@Q1.\n- clear 3")


def test_levels_lists_the_pack():
    assert len(run("levels").splitlines()) == 1 + len(FiveElements.levels())


def test_check_fails_a_wrong_par_or_an_unsolvable_level_and_warns_of_a_dull_one():
    assert "par is 2, not 3" in run("levels", "check", "-", code=1, input=f"par: 3\n{SHORT}")
    assert "error: unsolvable" in run("levels", "check", "@W1. - clear 3", code=1)
    assert "warning" in run("levels", "check", SHORT)
    run("levels", "check", "--strict", SHORT, code=1)


def test_generate_writes_one_sound_file_in_every_process():
    command = [TURNWIRE, "levels", "generate", "--count", "2", "--size", "5", "--kind", "keeper"]
    first, second = (
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"
    )
    assert first == second
    assert run("levels", "check", "--strict", "-", input=first).count("proved") == 2
