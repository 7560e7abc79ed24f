"""The digests of files, and the files that a Python program is made of."""

import ast
import hashlib
import os
import stat
import sysconfig
import threading
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

_DIGITS = 16
_STREAMS = ("/dev/std", "/dev/fd/", "/proc/")
"""These look like plain files, but differ for each process."""

_hashing = threading.Lock()


class Stamp(NamedTuple):
    """What changes whenever a file is written or replaced, and costs nothing to read."""

    inode: int
    size: int
    modified: int
    changed: int


def stamp_of(path: str) -> Stamp | None:
    """None unless it is a plain file."""
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(found.st_mode) or path.startswith(_STREAMS):
        return None
    return Stamp(found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)


def digest_of_file(path: str) -> str:
    """Empty if there is no such file. A process reads it again only when its stamp changes."""
    with _hashing:  # so that boards which start together read a big file once
        return _read(os.path.realpath(path), stamp) if (stamp := stamp_of(path)) else ""


def digest_of_text(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_DIGITS]


@cache
def _read(path: str, stamp: Stamp) -> str:
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:_DIGITS]
    except OSError:  # a program may be ours to run, but not to read
        return digest_of_text(f"{stamp.size} {stamp.modified}")


def module_file(root: Path, module: str) -> Path | None:
    """The source of a module that lies under a folder."""
    base = root.joinpath(*module.split("."))
    return next(filter(os.path.isfile, (base / "__init__.py", Path(f"{base}.py"))), None)


def imported_files(source: Path, root: Path) -> list[Path]:
    """The sources under `root` that this one imports, directly or not. Nothing is run.

    Among installed packages, only those of its own package count.
    """
    is_installed = str(root) in (sysconfig.get_path("purelib"), sysconfig.get_path("platlib"))
    within = root / source.relative_to(root).parts[0] if is_installed else root
    found = [source]
    for file in found:
        package = file.relative_to(root).parts[:-1]
        for module in _imports(file, package, stamp_of(str(file))):
            path = module_file(root, module)
            if path and path.is_relative_to(within) and path not in found:
                found.append(path)
    return found[1:]


@cache
def _imports(file: Path, package: tuple[str, ...], stamp: Stamp | None) -> list[str]:
    """Each name that may be a module, with the packages above it."""

    def names(node: ast.AST) -> Iterator[list[str]]:
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) + 1 - node.level] if node.level else ()
            base = [*above, *(node.module.split(".") if node.module else ())]
            yield from ([*base, alias.name] for alias in node.names)

    try:
        nodes = ast.walk(ast.parse(file.read_bytes()))
    except (OSError, SyntaxError, ValueError, RecursionError):
        return []
    dotted = (name for node in nodes for name in names(node))
    return [".".join(name[:end]) for name in dotted for end in range(1, len(name) + 1)]
