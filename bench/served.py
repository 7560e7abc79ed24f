"""A server in a process of its own, and a text session with it."""

import asyncio
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import click
import psutil

from bench.programs import TURNWIRE, peer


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


@contextmanager
def mosquitto(folder: Path) -> Iterator[int]:
    """Runs an MQTT broker on loopback, and yields its port."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    config = folder / "mosquitto.conf"
    config.write_text(f"listener {port} 127.0.0.1\nallow_anonymous true\n")
    command = [peer("mosquitto"), "-c", str(config)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield port
        finally:
            process.terminate()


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
