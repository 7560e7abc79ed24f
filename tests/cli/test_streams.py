"""What every command does about a full disk, and about names that would reorder a line."""

import json
import os
import shlex
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.clients.tournament.helpers import Event, turnwire
from tests.support import TURNWIRE, serving
from turnwire.engine import new_game
from turnwire.engine.records.formats import write_record
from turnwire.engine.records.record import Record

CONTROLS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
NAME, INERT = f"\u05d0{CONTROLS}b", "\u05d0b"
LINES = [
    *("--help", "--version", "serve --port 0", "engine", "connect SERVER", "host --check b.toml"),
    *("play", "match random random --ruleset chess --max-plies 2 --out new.db", "report e.db"),
    *("report e.db --json", "export e.db", "stats --wdl 1,2,3", "check random", "rulesets"),
    *("solve 1", "levels", "bench"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("streams")
    (folder / "b.toml").write_text("[bots.a]\nengine = 'random'\n[tcp]\nport = 0\n")
    Event(folder / "e.db").run("random", "random", "--max-plies", 2)
    return folder


@pytest.fixture(scope="module")
def served():
    with serving() as served:
        yield served


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("line", LINES)
def test_a_full_disk_is_one_sentence(line, folder, served):
    command = [TURNWIRE, *line.replace("SERVER", served.spec).split()]
    with open("/dev/full", "wb") as full:
        how = {"stdout": full, "stderr": subprocess.PIPE, "cwd": folder, "text": True}
        done = subprocess.run(command, input="name\n", **how)
    assert done.stderr == "Error: cannot write the output: No space left on device\n"
    assert done.returncode == 1


def test_a_name_reorders_nothing_in_an_event(tmp_path):
    event, page = Event(tmp_path / f"{NAME}.db"), tmp_path / "page.html"
    named = ("--player", 1, f"name={json.dumps(NAME)}", "--max-plies", 2)
    texts = [event.run("random", "random", *named), turnwire("report", event.path, "--html", page)]
    for text in [*texts, page.read_text(encoding="utf-8"), event.export("pgn")]:
        assert INERT in text and not set(text) & set(CONTROLS)


@pytest.mark.parametrize("format", ["pgn", "sgf"])
def test_nor_in_a_record(format):
    record = replace(Record.of(new_game("go")), players={"black": NAME}, comment=NAME)
    assert write_record(record, format).count(INERT) == 2


def test_nor_in_a_log(tmp_path):
    source = f"import logging\nlogging.error({NAME!a})\ndef move(game, limit): ..."
    (tmp_path / "loud.py").write_text(source)
    command = [TURNWIRE, "engine", "--engine", "python:loud:move"]
    how = {"env": os.environ | {"PYTHONPATH": str(tmp_path)}, "encoding": "utf-8"}
    assert INERT in subprocess.run(command, input="", capture_output=True, **how).stderr


def test_nor_in_the_name_of_a_wrapped_engine(tmp_path):
    name = json.dumps(NAME + "\x9b")
    (tmp_path / "odd.py").write_text(
        "import sys\nsys.stdout.reconfigure(encoding='utf-8')\nfor line in sys.stdin:\n"
        f"    print('id name', {name}, '\\nuciok\\nreadyok', flush=True)"
    )
    command = [TURNWIRE, "engine", "--engine", f"uci:{shlex.quote(sys.executable)} odd.py"]
    how = {"capture_output": True, "encoding": "utf-8", "cwd": tmp_path}
    said = subprocess.run(command, input="uci\n", **how).stdout
    assert INERT in said and not set(said) & {*CONTROLS, "\x9b"}
