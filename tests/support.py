"""What tests of every part share."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
TURNWIRE = str(Path(sys.executable).with_name("turnwire"))


def program(name, package=None):
    """The path of an outside program. Without it the test skips, or fails under CI."""
    search_path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/games", "/usr/sbin"])
    return shutil.which(name, path=search_path) or missing(f"the package {package or name}")


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def cases(name):
    lines = (ROOT / "tests/cases" / f"{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]
