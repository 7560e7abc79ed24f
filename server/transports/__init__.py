"""The ways that bytes reach a connection."""

from collections.abc import Callable
from typing import Protocol

from turnwire.server.connection import Connection, Wire


class AbortableWire(Wire, Protocol):
    def abort(self) -> None:
        """Some time after `close`: drop whatever is still unsent."""


Admit = Callable[[AbortableWire, str], Connection]
"""Makes the connection of a wire and its peer's address."""
