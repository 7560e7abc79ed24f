"""One connection on stdin and stdout."""

import asyncio

from turnwire.engine.support.stdio import Stdio
from turnwire.server.connection import Connection
from turnwire.server.session import Session


async def serve_stdio(session: Session, stdio: Stdio) -> None:
    """Serves the session until its connection closes."""
    connection = Connection(session, stdio)
    stdio.start(connection.feed, connection.end_input, connection.close)
    try:
        await asyncio.shield(connection.closed)
    finally:
        connection.close()
        await connection.closed
