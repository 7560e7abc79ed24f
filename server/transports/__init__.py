"""The transports, which carry bytes between a client and its `Connection`."""

import asyncio
import socket
from collections.abc import Callable
from typing import Protocol

from turnwire.server.connection import Connection, Transport


class AbortableTransport(Transport, Protocol):
    def abort(self) -> None:
        """Drops whatever is still unsent. It is called some time after `close`."""


Admit = Callable[[AbortableTransport, str], Connection]
"""Creates the connection for a transport and its peer's address."""

PROBE_SECONDS = 0.25


def is_lost(transport: asyncio.Transport) -> bool:
    """Tells whether the peer has reset the socket, which goes unnoticed while reading is paused."""
    try:
        sock = transport.get_extra_info("socket")
        if sock.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
            return True
    except (OSError, AttributeError):  # The socket has been closed.
        return True
    try:
        with sock.dup() as duplicate:
            duplicate.send(b"")  # Windows reports a reset only to a read or a write.
    except OSError as error:
        return isinstance(error, ConnectionError)
    return False
