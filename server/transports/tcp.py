"""Connections over TCP."""

import asyncio
from typing import cast

from turnwire.server.connection import Connection
from turnwire.server.service import Service
from turnwire.server.session import Session


class _Client(asyncio.Protocol):
    def __init__(self, service: Service) -> None:
        self._service = service

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._connection = Connection(Session(self._service), cast(asyncio.Transport, transport))

    def data_received(self, data: bytes) -> None:
        self._connection.feed(data)

    def eof_received(self) -> bool:
        self._connection.end_input()
        return True  # stay open for the replies

    def pause_writing(self) -> None:
        self._connection.set_writable(False)

    def resume_writing(self) -> None:
        self._connection.set_writable(True)

    def connection_lost(self, exc: Exception | None) -> None:
        self._connection.close()


async def listen(service: Service, host: str, port: int) -> asyncio.Server:
    loop = asyncio.get_running_loop()
    return await loop.create_server(lambda: _Client(service), host, port, backlog=1024)
