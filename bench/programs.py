"""Where the benchmarks find our program, and the peers'."""

import os
import shutil
import sys
from pathlib import Path

TURNWIRE = str(Path(sys.executable).with_name("turnwire"))


def peer(name: str) -> str:
    """Debian keeps games and daemons off many users' paths."""
    folders = os.pathsep.join([*os.get_exec_path(), "/usr/games", "/usr/sbin"])
    return shutil.which(name, path=folders) or sys.exit(f"This needs the package {name}.")
