"""What docs/installing.md promises. `.ci/wheel` tries the wheel itself."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.support import ROOT, TURNWIRE, program

PRESS_TAB = """
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
compopt() { COMPREPLY=("$2"); }
_turnwire_completion turnwire
echo "${COMPREPLY[*]}"
"""


def test_the_version_is_the_package_s():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert subprocess.check_output([TURNWIRE, "--version"], text=True).split()[-1] == version


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("turnwire match --conc", "--concurrency"),
        ("turnwire engine --ruleset be", "belife"),
        ("turnwire match builtin r", "random"),
        ("turnwire export games", "default"),  # bash's own: the names of files
        ("turnwire levels check my", "default"),
    ],
)
def test_bash_completes(line, offered):
    manual = (ROOT / "docs/installing.md").read_text(encoding="utf-8")
    script = re.search(r"eval .*bash_source.*\"", manual)[0] + PRESS_TAB
    path = os.pathsep.join([str(Path(TURNWIRE).parent), os.environ["PATH"]])
    command = [program("bash"), "-c", script, "bash", *line.split(" ")]
    output = subprocess.check_output(command, text=True, env={**os.environ, "PATH": path})
    assert output.strip() == offered


def test_a_missing_extra_is_named(tmp_path):
    without = "import sys; sys.modules['distributed'] = None; import turnwire.cli.__main__"
    match = "match random random --ruleset chess --games 2 --out x.db --scheduler tcp://127.0.0.1:1"
    command = [sys.executable, "-c", without, *match.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert "turnwire[dask]" in done.stderr
    assert "Traceback" not in done.stderr
