"""The far end of a connection in this process."""

import asyncio

from turnwire.server.connection import Connection
from turnwire.server.service import Bot, Service
from turnwire.server.session import Session


class Wire:
    def __init__(self, token=None, bot=None):
        self.output, self.reading = b"", True
        self.connection = Connection(Session(Service([bot or Bot("random")], token)), self)

    async def finish(self, data=b""):
        self.connection.feed(data)
        self.connection.end_input()
        await asyncio.wait_for(self.connection.closed, 60)
        return self.output

    async def until(self, wanted):
        async with asyncio.timeout(60):
            while wanted not in self.output:
                await asyncio.sleep(0.001)

    def write(self, data):
        self.output += data

    def pause_reading(self):
        self.reading = False

    def resume_reading(self):
        self.reading = True

    def close(self): ...
