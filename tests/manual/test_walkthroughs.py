"""Follows each walkthrough as a reader would, and compares the output with the page.

A `sh` block is run, and the `text` block after it is what it must print, with `…` for any text.
A `toml` block is saved under the name that precedes it. Servers get free ports, which then
replace the default ones in the rest of the page.
"""

import os
import re
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support import ROOT, TURNWIRE, program

WALKTHROUGHS = sorted(ROOT.glob("docs/walkthroughs/*.md"))
STEP = re.compile(r"(?:`(\S+)`:\n\n)?```(sh|toml)\n(.*?)```(?:\s*```text\n(.*?)```)?", re.DOTALL)
SERVER = re.compile(r"turnwire (serve|arena|host)(?! --check)")
DEFAULT_PORT = re.compile(r"(?<=127\.0\.0\.1:)765[45]")


class Reader:
    """A reader's shell, in an empty folder, with at most one server running."""

    def __init__(self, folder, processes):
        self.folder, self.processes = folder, processes
        self.server, self.ports = None, {}
        path = os.pathsep.join([str(Path(TURNWIRE).parent), os.environ["PATH"], "/usr/games"])
        self.environment = {**os.environ, "PATH": path, "HOME": str(folder)}

    def with_real_ports(self, text):
        return DEFAULT_PORT.sub(lambda port: self.ports[port[0]], text)

    def start(self, command, **how):
        process = self.processes.enter_context(
            subprocess.Popen(
                ["sh", "-ec", command],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                encoding="utf-8",
                **how,
            )
        )
        self.processes.callback(process.terminate)
        return process

    def run(self, script):
        process = self.start(self.with_real_ports(script), stderr=subprocess.STDOUT)
        output = process.communicate()[0]
        assert process.returncode == 0, output
        return output

    def serve(self, command, lines):
        """Replaces the running server, and returns the first lines that the new one prints."""
        if self.server:
            self.server.terminate()
            assert self.server.wait() == 0
        flags = "" if command.startswith("turnwire host") else "--port 0 --web-port 0"
        self.server = self.start(f"exec {command.strip()} {flags}")
        output = "".join(self.server.stdout.readline() for _ in range(lines))
        self.ports = dict(zip(["7654", "7655"], re.findall(r":(\d+)", output), strict=False))
        return output

    def open_xboard(self, command):
        """Waits until XBoard, on a screen of its own, has been sent the variant's board."""
        program("xboard")
        screen = self.start(f"exec {program('Xvfb', 'xvfb')} -displayfd 1 -nolisten tcp")
        self.environment["DISPLAY"] = f":{int(screen.stdout.readline())}"
        log = self.folder / "xboard.debug"
        log.touch()
        xboard = self.start(f"exec {command.strip()} -debug -nameOfDebugFile {log}")
        while b"<first : setup " not in log.read_bytes():
            assert xboard.poll() is None
            time.sleep(0.05)


@pytest.mark.parametrize("page", WALKTHROUGHS, ids=lambda page: page.stem)
def test_a_reader_sees_what_the_page_says(page, tmp_path):
    text = page.read_text(encoding="utf-8")
    steps = STEP.findall(text)
    assert sum(2 if expected else 1 for *_, expected in steps) == text.count("```") / 2
    with ExitStack() as processes:
        reader = Reader(tmp_path, processes)
        for name, language, block, expected in steps:
            if language == "toml":
                assert "port = 7654" in block
                (tmp_path / name).write_text(block.replace("7654", "0"))
            elif block.startswith("xboard"):
                reader.open_xboard(block)
            else:
                lines = expected.count("\n")
                output = reader.serve(block, lines) if SERVER.match(block) else reader.run(block)
                pattern = ".*".join(map(re.escape, reader.with_real_ports(expected).split("…")))
                assert re.fullmatch(pattern.rstrip("\\\n"), output.rstrip(), re.DOTALL), output
