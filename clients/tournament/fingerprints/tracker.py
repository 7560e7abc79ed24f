"""Keeps a program's fingerprint up to date while its files change during an event."""

import asyncio
from collections.abc import Callable, Iterable
from typing import NamedTuple

from turnwire.clients.tournament.fingerprint import OUTPUT, Fingerprint, Part
from turnwire.clients.tournament.fingerprints.files import FileStat, digest_of_file, file_stat
from turnwire.clients.tournament.fingerprints.inputs import Input, secret_digest

FileStats = dict[str, FileStat | None]
"""The metadata of files, by path."""


class _Scan(NamedTuple):
    """The inputs as they were last read."""

    fingerprint: Fingerprint
    code: FileStats
    data: FileStats
    data_labels: list[str]


class InputTracker:
    """Fingerprints the files that a program reads, and leaves out those that it writes.

    A file is an output if it is given as a log, if it appears while the event runs, or if it
    changes during the program's first start or first game. Code is never an output.
    """

    def __init__(self, inputs: Callable[[], Iterable[Input]], salt: str) -> None:
        """Tracks what `inputs` returns. If two inputs share a label, the later one counts."""
        self._inputs = inputs
        self._salt = salt
        self._scan = _Scan({}, {}, {}, [])
        self._first: FileStats = {}
        self._outputs: set[str] = set()
        self._has_paths = True

    @property
    def fingerprint(self) -> Fingerprint:
        """The fingerprint as of the last `read`."""
        return self._scan.fingerprint

    async def read(self) -> Fingerprint:
        may_take_long = self._has_paths
        self._scan = await asyncio.to_thread(self._read) if may_take_long else self._read()
        self._has_paths = any(self._first)
        return self.fingerprint

    async def refresh(self, *, code: bool = False) -> None:
        """Reads the inputs again if a data file has changed, or with `code`, if any file has."""
        scan = self._scan
        for stats in (scan.data, scan.code) if code else (scan.data,):
            if any(file_stat(path) != status for path, status in stats.items()):
                await self.read()
                return

    def has_same_data(self, earlier: Fingerprint) -> bool:
        now = self.fingerprint
        return all(earlier.get(label) == now[label] for label in self._scan.data_labels)

    def data_stats(self) -> FileStats:
        """Returns the metadata of the data files, to pass to `detect_outputs` later."""
        return self._scan.data

    async def detect_outputs(self, before: FileStats) -> None:
        """Marks the files that have changed since `before` as outputs."""
        if written := {path for path, status in before.items() if file_stat(path) != status}:
            await self.add_outputs(written)

    async def add_outputs(self, paths: Iterable[str]) -> None:
        self._outputs.update(paths)
        await self.read()

    def _read(self) -> _Scan:
        scan = _Scan({}, {}, {}, [])
        for given in {given.label: given for given in self._inputs()}.values():
            label, text, path, secret, is_log = given
            status = file_stat(path)
            is_new = self._first.setdefault(path, status) is None and status is not None
            if secret and not status:
                part = Part(text, secret_digest(secret, f"{self._salt} {label}"))
            elif not path:
                part = Part(text)
            elif given.is_code:
                part, scan.code[path] = Part(text, digest_of_file(path)), status
            elif is_new or path in self._outputs or (is_log and status):
                part = Part(text, OUTPUT)
            else:
                part, scan.data[path] = Part(text, digest_of_file(path)), status
                scan.data_labels.append(label)
            scan.fingerprint[label] = part
        return scan
