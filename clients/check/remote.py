"""The channel to an engine on a server."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from turnwire.clients.check.verdict import Skip
from turnwire.engine.players.remote.tcp import open_streams
from turnwire.engine.support.address import Address
from turnwire.protocol.errors import Code, TurnwireError


@dataclass
class RemoteChannel:
    """An `EngineChannel` over TCP or TLS, which has already authorized and chosen its bot."""

    address: Address
    on_data: Callable[[bytes], object]
    on_exit: Callable[[TurnwireError], object]

    async def start(self) -> None:
        reader, self._writer = await open_streams(self.address)
        self._listening = asyncio.create_task(self._listen(reader))

    def write(self, data: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(data)

    def close_input(self) -> None:
        if not self._writer.can_write_eof():
            raise Skip("TLS cannot end its input alone")
        with suppress(OSError):
            self._writer.write_eof()

    async def close(self, grace: float = 0) -> None:
        self._writer.close()
        self._listening.cancel()
        await asyncio.wait([self._listening])

    async def _listen(self, reader: asyncio.StreamReader) -> None:
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                self.on_data(data)
        self.on_exit(TurnwireError(Code.ENGINE_CRASH, f"{self.address} closed the connection"))
