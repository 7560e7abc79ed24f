import asyncio
from contextlib import suppress

import pytest

from turnwire.server.connection import Connection
from turnwire.server.service import Bot, Service
from turnwire.server.session import Session


class Gui:
    """The far end of a connection to a session in this process."""

    def __init__(self, bot, local):
        self.lines = asyncio.Queue()
        self.reading = True
        self.connection = Connection(Session(Service([bot]), local=local), self)

    def send(self, *lines):
        self.connection.feed("".join(f"{line}\n" for line in lines).encode())

    async def until(self, start):
        """The lines up to and including the first that starts so."""
        lines = []
        async with asyncio.timeout(60):
            while not lines or not lines[-1].startswith(start):
                lines.append(await self.lines.get())
        return lines

    async def ask(self, start, *lines):
        self.send(*lines)
        return await self.until(start)

    async def heard(self, seconds=0.15):
        """All that has come after a pause."""
        await asyncio.sleep(seconds)
        return [self.lines.get_nowait() for _ in range(self.lines.qsize())]

    async def finish(self):
        """End the input, and return the rest of the output."""
        self.connection.end_input()
        await asyncio.wait_for(self.connection.closed, 60)
        return await self.heard(0)

    def write(self, data):
        for line in data.decode().splitlines():
            self.lines.put_nowait(line)

    def close(self): ...

    def pause_reading(self):
        self.reading = False

    def resume_reading(self):
        self.reading = True


@pytest.fixture
async def connect():
    guis = []

    def connect(spec="builtin", ruleset=None, *, local=True):
        guis.append(Gui(Bot(spec, ruleset), local))
        return guis[-1]

    yield connect
    for gui in guis:
        gui.connection.close()
        with suppress(asyncio.CancelledError):
            await gui.connection.closed
