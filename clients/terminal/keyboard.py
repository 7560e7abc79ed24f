"""Reads standard input without blocking the event loop, which must go on serving engines."""

import sys
from functools import partial
from math import inf

from turnwire.engine.support.text import decode
from turnwire.engine.support.threads.background import run_in_thread

_LONGEST_LINE = 2**16


async def read_line() -> str | None:
    """Returns the next line of standard input, or None at its end."""
    # Unbuffered, since a thread that waits in a buffered read blocks the interpreter's exit.
    stream = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    try:
        data = await run_in_thread(partial(stream.readline, _LONGEST_LINE), "the keyboard", inf)
    except OSError:
        return None
    return decode(data.replace(b"\0", b"")).strip() if data else None
