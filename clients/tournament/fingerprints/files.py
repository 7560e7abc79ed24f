"""Computes the digests of files, and finds the source files of a Python program."""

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
"""Paths that look like regular files, but differ for each process."""

_hashing_lock = threading.Lock()
_parsing_lock = threading.Lock()
"""Python 3.11 may raise `SystemError` if two threads build syntax trees at once."""


class FileStat(NamedTuple):
    """A file's metadata. It is cheap to read, and changes if the file is written or replaced."""

    inode: int
    size: int
    modified: int
    changed: int


def file_stat(path: str) -> FileStat | None:
    """Returns a regular file's metadata, or None for any other path."""
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(found.st_mode) or path.startswith(_STREAMS):
        return None
    return FileStat(found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)


def digest_of_file(path: str) -> str:
    """Returns the digest of a file's contents, or "" if there is no such file.

    The digest is cached until the file's metadata changes.
    """
    with _hashing_lock:  # Games that start together should read a big file only once.
        return _read(os.path.realpath(path), status) if (status := file_stat(path)) else ""


def digest_of_text(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_DIGITS]


@cache
def _read(path: str, status: FileStat) -> str:
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:_DIGITS]
    except OSError:  # We may have permission to run a program, but not to read it.
        return digest_of_text(f"{status.size} {status.modified}")


def module_file(root: Path, module: str) -> Path | None:
    """Returns the source file of a module under `root`, if there is one."""
    base = root.joinpath(*module.split("."))
    return next(filter(os.path.isfile, (base / "__init__.py", Path(f"{base}.py"))), None)


def imported_files(source: Path, root: Path) -> list[Path]:
    """Returns the files under `root` that `source` imports, directly or not, without running it.

    If `source` is in an installed package, only that package's files count.
    """
    is_installed = str(root) in (sysconfig.get_path("purelib"), sysconfig.get_path("platlib"))
    within = root / source.relative_to(root).parts[0] if is_installed else root
    found = [source]
    for file in found:
        package = file.relative_to(root).parts[:-1]
        for module in _imports(file, package, file_stat(str(file))):
            path = module_file(root, module)
            if path and path.is_relative_to(within) and path not in found:
                found.append(path)
    return found[1:]


@cache
def _imports(file: Path, package: tuple[str, ...], status: FileStat | None) -> list[str]:
    """Returns each name in a file's imports that may be a module, and its parent packages."""

    def names(node: ast.AST) -> Iterator[list[str]]:
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) + 1 - node.level] if node.level else ()
            base = [*above, *(node.module.split(".") if node.module else ())]
            yield from ([*base, alias.name] for alias in node.names)

    try:
        with _parsing_lock:
            nodes = ast.walk(ast.parse(file.read_bytes()))
    except (OSError, SyntaxError, ValueError, RecursionError):
        return []
    dotted = (name for node in nodes for name in names(node))
    return [".".join(name[:end]) for name in dotted for end in range(1, len(name) + 1)]
