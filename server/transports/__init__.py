"""The ways that bytes reach a connection."""

import asyncio
import socket
from collections.abc import Callable
from typing import Protocol

from turnwire.server.connection import Connection, Transport


class AbortableTransport(Transport, Protocol):
    def abort(self) -> None:
        """Some time after `close`: drop whatever is still unsent."""


Admit = Callable[[AbortableTransport, str], Connection]
"""Makes the connection of a wire and its peer's address."""

PROBE_SECONDS = 0.25


def is_lost(transport: asyncio.Transport) -> bool:
    """A socket that is not being read shows a reset only to those who ask."""
    try:
        return bool(
            transport.get_extra_info("socket").getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)
        )
    except (OSError, AttributeError):  # it has been closed
        return True
