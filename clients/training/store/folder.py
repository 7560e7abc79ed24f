"""A training run's folder. Each file is replaced whole, so the run can resume after a kill."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Self

import msgspec

from turnwire.clients.training.common.files import decoding, write_atomically
from turnwire.clients.training.selfplay.samples import Samples
from turnwire.clients.training.store.history import FORMAT_VERSION, History
from turnwire.engine.support.file_lock import try_lock
from turnwire.engine.support.text import read_bytes
from turnwire.protocol.errors import Code, TurnwireError

BEST, REPORT = "best.onnx", "report.html"
_HISTORY, _SAMPLES, _LOCK = "run.json", "samples", ".lock"


class TrainingFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    @contextmanager
    def lock(cls, path: Path) -> Iterator[Self]:
        """Opens the folder for one trainer alone. It must be new, empty or a training run's."""
        try:
            path.mkdir(parents=True, exist_ok=True)
            names = {each.name for each in path.iterdir() if not each.name.startswith(".")}
        except OSError as error:
            raise TurnwireError(Code.BAD_FILE, f"cannot write {path}: {error.strerror}") from None
        if names and _HISTORY not in names:
            cause = "it holds other files, and no training run; name a new folder"
            raise TurnwireError(Code.BAD_FILE, f"{path}: {cause}")
        with try_lock(path / _LOCK, path) as is_ours:
            if not is_ours:
                raise TurnwireError(Code.FORBIDDEN, f"{path}: another trainer is using it")
            yield cls(path)

    def read(self, name: str) -> bytes | None:
        return read_bytes(self.path / name) if (self.path / name).exists() else None

    def write(self, name: str, data: bytes) -> None:
        write_atomically(self.path / name, data)

    def read_history(self) -> History | None:
        if (data := self.read(_HISTORY)) is None:
            return None
        with decoding(self.path / _HISTORY):
            fields = json.loads(data)
            if (version := fields.pop("version")) > FORMAT_VERSION:
                cause = f"is version {version}, and this Turnwire reads {FORMAT_VERSION}"
                raise TurnwireError(Code.BAD_FILE, f"{self.path}: its format {cause}")
            return msgspec.convert(fields, History)

    def write_history(self, history: History) -> None:
        self.write(_HISTORY, json.dumps({"version": FORMAT_VERSION, **asdict(history)}).encode())

    def add_samples(self, number: int, positions: int, packed: bytes) -> None:
        self.write(f"{_SAMPLES}/{number:08}-{positions}.npz", packed)

    def read_samples(self) -> list[Samples]:
        """Returns the samples of each file, the oldest first."""
        parts = []
        for path in self._sample_files():
            with decoding(path, "; delete it to go on"):
                parts.append(Samples.unpack(read_bytes(path)))
        return parts

    def prune_samples(self, positions: int) -> None:
        """Deletes the oldest files of samples, but keeps at least this many positions."""
        for path in reversed(self._sample_files()):
            if positions <= 0:
                path.unlink()
            positions -= int(path.stem.partition("-")[2])

    def _sample_files(self) -> list[Path]:
        return sorted((self.path / _SAMPLES).glob("[0-9]*-[0-9]*.npz"))
