"""Where the benchmarks find our program, and the peers'."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

TURNWIRE = str(Path(sys.executable).with_name("turnwire"))


def peer(name: str) -> str:
    """Debian keeps games and daemons off many users' paths."""
    folders = os.pathsep.join([*os.get_exec_path(), "/usr/games", "/usr/sbin"])
    return shutil.which(name, path=folders) or sys.exit(f"This needs the package {name}.")


class Usage(NamedTuple):
    seconds: float
    """The processor time of a program and its children."""
    mebibytes: float
    """The most memory that one of them had."""


def usage(command: list[str], **how: Any) -> Usage:
    """Runs a command on Linux, discards its output, and returns what it used."""
    with (
        tempfile.TemporaryFile("w+") as errors,
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors, **how) as process,
    ):
        _, status, used = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"{command} failed:\n{errors.read()}")
    return Usage(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
