"""Reads standard input without blocking the event loop, which must go on serving engines."""

import asyncio
import sys
import threading
from concurrent.futures import Future

from turnwire.engine.support.text import decode

_LONGEST_LINE = 2**16


async def read_line() -> str | None:
    """Returns the next line of standard input, or None at its end."""
    line: Future[bytes] = Future()
    line.set_running_or_notify_cancel()
    # Unbuffered, since a thread that waits in a buffered read blocks the interpreter's exit.
    stream = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)

    def read() -> None:
        try:
            line.set_result(stream.readline(_LONGEST_LINE))
        except OSError:
            line.set_result(b"")

    threading.Thread(target=read, daemon=True).start()
    data = await asyncio.wrap_future(line)
    return decode(data.replace(b"\0", b"")).strip() if data else None
