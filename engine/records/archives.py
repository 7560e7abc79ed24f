"""Finds the files of games in a folder, an archive, or a single file that may be compressed."""

import io
import os
import pkgutil
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath

from turnwire.engine.support.text import MAX_BYTES, naming, read_bytes, read_stream
from turnwire.protocol.errors import Code, TurnwireError, shown

MAX_FILES = 200_000
DECOMPRESSORS = {b"\x1f\x8b": "gzip:open", b"BZh": "bz2:open", b"\xfd7zXZ": "lzma:open"}
"""The function that opens a compressed file, by its first bytes. It is imported when needed."""
_UNSUPPORTED = {b"\x28\xb5\x2f\xfd": "Zstandard", b"7z\xbc\xaf": "7-Zip", b"Rar!\x1a": "RAR"}
_SUFFIXES = {".sgf", ".pgn", ".epd", ".fen", ".jsonl"}


def unpack(path: str | os.PathLike[str]) -> Iterator[tuple[str, bytes]]:
    """Yields the name and contents of each file of games at a path, in the order of their names."""
    size = 0
    for file in _files_in(Path(path)) if os.path.isdir(path) else [os.fspath(path)]:
        packed = read_bytes(file)
        with naming(file):
            for member, data in _members(packed):
                size += len(data)
                if size > MAX_BYTES:
                    raise TurnwireError(Code.LIMIT, f"larger than {MAX_BYTES // 2**20} MiB in all")
                yield os.path.join(file, member) if member else file, data


def _files_in(folder: Path) -> list[str]:
    names = (str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())
    with naming(folder):
        return [str(folder / name) for name in _choose_files(names)]


def _members(data: bytes) -> Iterator[tuple[str, bytes]]:
    """Yields the files in an archive. A file that is not an archive is yielded with no name."""
    for magic, kind in _UNSUPPORTED.items():
        if data.startswith(magic):
            raise TurnwireError(Code.BAD_FILE, f"it is packed with {kind}; unpack it first")
    try:
        for magic, opener in DECOMPRESSORS.items():
            if data.startswith(magic):
                data = read_stream(pkgutil.resolve_name(opener)(io.BytesIO(data)))
        if data.startswith(b"PK\x03\x04"):
            yield from _zip_members(data)
        elif data.startswith((b"ustar\0", b"ustar  \0"), 257):
            yield from _tar_members(data)
        else:
            yield "", data
    except TurnwireError:
        raise
    except Exception as error:  # each library raises errors of its own, and passes on others'
        raise TurnwireError(Code.BAD_FILE, f"it cannot be unpacked: {shown(error, 200)}") from None


def _zip_members(data: bytes) -> Iterator[tuple[str, bytes]]:
    from zipfile import ZipFile

    with ZipFile(io.BytesIO(data)) as archive:
        for name in _choose_files(name for name in archive.namelist() if not name.endswith("/")):
            yield name, read_stream(archive.open(name), size=archive.getinfo(name).file_size)


def _tar_members(data: bytes) -> Iterator[tuple[str, bytes]]:
    import tarfile

    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        files = {file.name: file for file in archive if file.isfile()}
        for name in _choose_files(files):
            file = files[name]
            yield name, data[file.offset_data : file.offset_data + file.size]


def _choose_files(names: Iterable[str]) -> list[str]:
    """Returns the files to read, sorted so that 2 comes before 10.

    Hidden files are left out. So are files such as a README, if others are named as games.
    """
    visible = []
    for count, name in enumerate(names):
        if count == MAX_FILES:
            raise TurnwireError(Code.LIMIT, f"it holds more than {MAX_FILES} files")
        if not any(part.startswith((".", "__MACOSX")) for part in PurePath(name).parts):
            visible.append(name)
    if not visible:
        raise TurnwireError(Code.BAD_FILE, "it holds no file")
    games = [name for name in visible if _SUFFIXES.intersection(PurePath(name.lower()).suffixes)]
    return sorted(games or visible, key=_natural_order)


def _natural_order(name: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.lower()), name
