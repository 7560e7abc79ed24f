"""A server in a process of its own, and a text session with it."""

import asyncio
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import click
import psutil

from bench.programs import TURNWIRE


@contextmanager
def server(*arguments: str, log: int | None = None) -> Iterator[tuple[psutil.Process, list[str]]]:
    """The process, and the addresses that it prints."""
    with subprocess.Popen([TURNWIRE, *arguments], stdout=subprocess.PIPE, stderr=log) as child:
        try:
            assert child.stdout
            urls = child.stdout.read1().decode().split()  # type: ignore[attr-defined]
            yield psutil.Process(child.pid), urls
        finally:
            child.terminate()


class Session:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self.writer = reader, writer

    @classmethod
    async def open(cls, url: str) -> "Session":
        address = urlsplit(url)
        return cls(*await asyncio.open_connection(address.hostname, address.port, limit=1 << 24))

    async def ask(self, line: str) -> str:
        self.writer.write(line.encode() + b"\n")
        reply = (await self.reader.readuntil(b"\n\n")).decode()
        if not reply.startswith("="):
            raise click.ClickException(f"{line}: {reply.strip()}")
        return reply[1:].strip()
