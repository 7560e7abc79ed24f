"""Keeping a fingerprint up to date, while files change under a running event."""

import asyncio
from collections.abc import Callable, Iterable
from typing import NamedTuple

from turnwire.clients.tournament.fingerprint import OUTPUT, Fingerprint, Part
from turnwire.clients.tournament.fingerprints.files import Stamp, digest_of_file, stamp_of
from turnwire.clients.tournament.fingerprints.inputs import Input, seal

Stamps = dict[str, Stamp | None]
"""By path."""


class _View(NamedTuple):
    """The inputs, as they were last read."""

    fingerprint: Fingerprint
    code: Stamps
    data: Stamps
    data_labels: list[str]


class Watch:
    """Tells the files that a program reads from those that it writes, which are no part of it.

    A file is an output if it is given as a log, if it appears while the event runs, or if it
    changes during a trial: the program's first start, or its first game. Code never is.
    """

    def __init__(self, inputs: Callable[[], Iterable[Input]], salt: str) -> None:
        """Of two `inputs` with one label, the later counts."""
        self._inputs = inputs
        self._salt = salt
        self._view = _View({}, {}, {}, [])
        self._first: Stamps = {}
        self._outputs: set[str] = set()
        self._has_paths = True

    @property
    def fingerprint(self) -> Fingerprint:
        """As of the last `read`."""
        return self._view.fingerprint

    async def read(self) -> Fingerprint:
        may_take_long = self._has_paths
        self._view = await asyncio.to_thread(self._read) if may_take_long else self._read()
        self._has_paths = any(self._first)
        return self.fingerprint

    async def refresh(self, *, code: bool = False) -> None:
        """Read again if a file of data has changed, or with `code`, if any file has."""
        view = self._view
        for stamps in (view.data, view.code) if code else (view.data,):
            if any(stamp_of(path) != stamp for path, stamp in stamps.items()):
                await self.read()
                return

    def has_same_data(self, earlier: Fingerprint) -> bool:
        now = self.fingerprint
        return all(earlier.get(label) == now[label] for label in self._view.data_labels)

    def begin_trial(self) -> Stamps:
        return self._view.data

    async def end_trial(self, before: Stamps) -> None:
        if written := {path for path, stamp in before.items() if stamp_of(path) != stamp}:
            await self.add_outputs(written)

    async def add_outputs(self, paths: Iterable[str]) -> None:
        self._outputs.update(paths)
        await self.read()

    def _read(self) -> _View:
        view = _View({}, {}, {}, [])
        for given in {given.label: given for given in self._inputs()}.values():
            label, text, path, secret, is_log = given
            stamp = stamp_of(path)
            is_new = self._first.setdefault(path, stamp) is None and stamp is not None
            if secret and not stamp:
                part = Part(text, seal(secret, f"{self._salt} {label}"))
            elif not path:
                part = Part(text)
            elif given.is_code:
                part, view.code[path] = Part(text, digest_of_file(path)), stamp
            elif is_new or path in self._outputs or (is_log and stamp):
                part = Part(text, OUTPUT)
            else:
                part, view.data[path] = Part(text, digest_of_file(path)), stamp
                view.data_labels.append(label)
            view.fingerprint[label] = part
        return view
