"""No dependency calls home or writes a device id."""

import os
import re
import subprocess
import sys

import pytest

from tests.support import ROOT, converse

WATCH_IMPORT = """
import os, sys

def watch(event, arguments):
    if event == "import" and arguments[0].partition(".")[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)

sys.addaudithook(watch)
__import__(sys.argv[1])
import onnxruntime
"""


@pytest.fixture
def stranger(tmp_path):
    """The environment of a new account. It inherits no switch from this process."""
    return {"HOME": str(tmp_path), "TMPDIR": str(tmp_path), "PATH": os.environ["PATH"]}


def test_a_move_by_a_network_leaves_an_empty_home_empty(stranger, tmp_path):
    script = "set-ruleset go size=9\ngenmove nodes=2\nset-ruleset belife\ngenmove nodes=2\n"
    assert [reply[0] for reply in converse(script, env=stranger)] == ["="] * 4
    assert not list(tmp_path.iterdir())


def importers():
    for folder in ("bench", "cli", "clients", "engine", "server"):
        for path in sorted((ROOT / folder).rglob("*.py")):
            if re.search(r"^\s*(import|from) onnxruntime", path.read_text("utf-8"), re.MULTILINE):
                name = ".".join(path.relative_to(ROOT).with_suffix("").parts)
                yield name if folder == "bench" else f"turnwire.{name}"


@pytest.mark.parametrize("module", list(importers()))
def test_telemetry_is_off_before_onnx_runtime_is_imported(stranger, module):
    command = [sys.executable, "-c", WATCH_IMPORT, module]
    assert subprocess.check_output(command, cwd=ROOT, env=stranger, text=True) == "1\n"
