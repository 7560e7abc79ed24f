"""A training run's folder. Each file is replaced whole, so a kill leaves it fit to go on."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from turnwire.clients.training.history import FORMAT_VERSION, History
from turnwire.clients.training.samples import Samples
from turnwire.engine.support.file_lock import try_lock
from turnwire.engine.support.text import read_bytes
from turnwire.protocol.errors import Code, TurnwireError

HISTORY, BEST, REPORT = "run.json", "best.onnx", "report.html"
_SAMPLES, _LOCK = "samples", ".lock"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    @contextmanager
    def hold(cls, path: Path) -> Iterator[Self]:
        """The folder, for its one trainer. One with other files in it must be a run's."""
        try:
            path.mkdir(parents=True, exist_ok=True)
            names = {each.name for each in path.iterdir() if not each.name.startswith(".")}
            if names and HISTORY not in names:
                cause = "it holds other files, and no training run; name a new folder"
                raise TurnwireError(Code.BAD_FILE, f"{path}: {cause}")
        except OSError as error:
            raise TurnwireError(Code.BAD_FILE, f"cannot write {path}: {error.strerror}") from None
        with try_lock(path / _LOCK, path) as is_ours:
            if not is_ours:
                raise TurnwireError(Code.FORBIDDEN, f"{path}: another trainer is using it")
            yield cls(path)

    def read(self, name: str) -> bytes | None:
        return read_bytes(self.path / name) if (self.path / name).exists() else None

    def write(self, name: str, data: bytes) -> None:
        path, draft = self.path / name, self.path / ".draft"
        try:
            path.parent.mkdir(exist_ok=True)
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        except OSError as error:
            cause = f"{error.strerror}. What is stored is safe, and the same command goes on"
            raise TurnwireError(Code.BAD_FILE, f"cannot write {path}: {cause}") from None

    @contextmanager
    def decoding(self, name: str, advice: str = "") -> Iterator[None]:
        try:
            yield
        except (
            *(ValueError, TypeError, LookupError, AttributeError, EOFError, RecursionError),
            *(zipfile.BadZipFile, zlib.error),
        ) as error:
            message = f"{self.path / name}: it is damaged ({error}){advice}"
            raise TurnwireError(Code.BAD_FILE, message) from None

    def history(self) -> History | None:
        if (data := self.read(HISTORY)) is None:
            return None
        with self.decoding(HISTORY):
            terms = json.loads(data)
            if terms["version"] > FORMAT_VERSION:
                cause = f"is version {terms['version']}, and this Turnwire reads {FORMAT_VERSION}"
                raise TurnwireError(Code.BAD_FILE, f"{self.path}: its format {cause}")
            return History.of(terms)

    def add_samples(self, number: int, positions: int, packed: bytes) -> None:
        self.write(f"{_SAMPLES}/{number:08}-{positions}.npz", packed)

    def samples(self) -> list[Samples]:
        """The oldest first."""
        parts = []
        for path in self._sample_files():
            with self.decoding(f"{_SAMPLES}/{path.name}", "; delete it to go on"):
                parts.append(Samples.unpacked(read_bytes(path)))
        return parts

    def keep_samples(self, positions: int) -> None:
        """Delete the files that the latest so many positions are not in."""
        for path in reversed(self._sample_files()):
            if positions <= 0:
                path.unlink()
            positions -= int(path.stem.partition("-")[2])

    def _sample_files(self) -> list[Path]:
        return sorted((self.path / _SAMPLES).glob("[0-9]*-[0-9]*.npz"))
