"""Decodes an uploaded file, so that the page reads encodings as every command does.

A large file is decoded in a process of its own. On a thread, it could hold the GIL for a tenth of
a second at a time, and with it every game on the server.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from turnwire.engine.records.formats import decode_record
from turnwire.engine.support.processes.child import ChildLost, Notify, RestartingChild, serve
from turnwire.engine.support.system import lower_thread_priority
from turnwire.protocol.errors import Code, TurnwireError

_SMALL_FILE = 1 << 16
"""In bytes."""
_NICENESS = 10


class UploadDecoder:
    """Decodes files. Its process starts when it is first needed, and again if it has been lost."""

    def __init__(self) -> None:
        self._child = RestartingChild(__name__, lambda: None)

    async def decode(self, data: bytes) -> str:
        if len(data) <= _SMALL_FILE:
            return await _Decoding().decode(data)
        try:
            text: str = await self._child.call("decode", data)
        except (ChildLost, OSError) as error:
            raise TurnwireError(Code.INTERNAL, f"the file could not be read: {error}") from None
        return text

    async def close(self) -> None:
        await self._child.close(0)


class _Decoding:
    async def decode(self, data: bytes) -> str:
        return await asyncio.to_thread(decode_record, data)


@asynccontextmanager
async def _open(setup: None, notify: Notify) -> AsyncIterator[_Decoding]:
    yield _Decoding()


if __name__ == "__main__":
    lower_thread_priority(_NICENESS)
    asyncio.run(serve(_open))
