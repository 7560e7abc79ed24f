"""Holds an sdist and a wheel against the files that git knows: `archives.py SDIST WHEEL`."""

import re
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
CODE = ("protocol/", "engine/", "server/", "clients/", "cli/")


def sources():
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    return set(subprocess.check_output(command, cwd=CHECKOUT, text=True).splitlines())


def compare(archive, held, wanted):
    assert held == wanted, f"{archive} lacks {wanted - held}, and should not hold {held - wanted}"


def check_sdist(path):
    with tarfile.open(path) as sdist:
        names = {member.name.split("/", 1)[1] for member in sdist if member.isfile()}
    metadata = re.compile(r"PKG-INFO|setup\.cfg|turnwire\.egg-info/")
    compare(path, {name for name in names if not metadata.match(name)}, sources() - {".gitignore"})


def check_wheel(path):
    wanted = {name for name in sources() if name.startswith(CODE) and not name.endswith(".pxd")}
    wanted |= {
        name.removesuffix(".py") + ".so"
        for name in wanted
        if b"import cython" in (CHECKOUT / name).read_bytes().splitlines()
    }
    with zipfile.ZipFile(path) as wheel:
        names = [name for name in wheel.namelist() if ".dist-info/" not in name]
    held = {re.sub(r"\.([^./]+\.so|pyd)$", ".so", name) for name in names}
    compare(path, held, {f"turnwire/{name}" for name in wanted})


if __name__ == "__main__":
    check_sdist(sys.argv[1])
    check_wheel(sys.argv[2])
    print("The sdist and the wheel hold what they should.")
