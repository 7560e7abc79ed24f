"""Calls pyffish in worker processes."""

import json
import sys
from pathlib import Path
from typing import Any

from turnwire.engine.support.processes.sidecar import Sidecar, SidecarPool
from turnwire.protocol.errors import Code, TurnwireError, shown

_WORKER = [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))]


class Library:
    """The workers for one `variants.ini`, kept apart so that a bad file harms no other variant."""

    def __init__(self, ini: str = "") -> None:
        def greet(worker: Sidecar) -> None:
            _exchange(worker, "load_variant_config", (ini,))

        self._workers = SidecarPool(_WORKER, "pyffish", greet if ini else None)

    def call(self, function: str, *arguments: object) -> Any:
        return self.call_and_listen(function, *arguments)[0]

    def call_and_listen(self, function: str, *arguments: object) -> tuple[Any, str]:
        """Returns a function's result, and the last line that the library printed."""
        try:
            succeeded, value, said = self._try(function, arguments)
        except TurnwireError as error:
            if error.code != Code.INTERNAL:
                raise
            # Earlier input may have damaged that worker. A retry is safe: calls change nothing.
            succeeded, value, said = self._try(function, arguments)
        if not succeeded:
            raise TurnwireError(Code.INTERNAL, f"pyffish failed: {shown(value, 200)}")
        return value, said.strip().rpartition("\n")[2]

    def close(self) -> None:
        self._workers.close()

    def _try(self, function: str, arguments: tuple[object, ...]) -> Any:
        with self._workers.borrow() as worker:
            return _exchange(worker, function, arguments)


def _exchange(worker: Sidecar, function: str, arguments: tuple[object, ...]) -> Any:
    worker.send(json.dumps([function, arguments]))
    return json.loads(worker.read())
