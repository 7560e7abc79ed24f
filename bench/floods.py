"""A stranger who floods an arena on this machine, for `bench.arena`. It is a process of its own."""

import asyncio
import random
import re
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import NamedTuple

from turnwire.engine.support import event_loop

CONNECTIONS = 256
_ABANDON_SECONDS = 0.05
_UPLOAD = 1_000_000
_LINES = 10
"""How many commands are sent at once."""


class Flood(NamedTuple):
    name: str
    request: bytes
    is_http: bool = True


def floods(live: str, stored: str, long_games: list[str]) -> Iterator[Flood]:
    """One for each HTTP endpoint, and for commands that need no login. Games are given by id."""
    for path in (
        *("/", "/assets/pages/arena/main.js", "/connect.py", "/games/", "/games/go/view.js"),
        *("/missing-extras", "/health", "/metrics", "/connect.json", "/no-such-page"),
        *("/api/players?limit=500", "/api/players/p0", "/api/games?limit=500"),
        *("/api/games?player=p0&limit=500", f"/api/games/{live}", f"/api/games/{stored}"),
        *(f"/api/games/{game}.pgn" for game in long_games),
        *(f"/api/games/{long_games[0]}.{ending}" for ending in ("sgf", "jsonl")),
    ):
        yield Flood(f"GET {path}", _request(f"GET {path}"))
    upgrade = "Connection: Upgrade", "Upgrade: websocket", "Sec-WebSocket-Version: 13"
    yield Flood("GET /ws", _request("GET /ws", *upgrade, f"Sec-WebSocket-Key: {'A' * 22}=="))
    upload = _request("POST /decode", f"Content-Length: {_UPLOAD}")
    yield Flood("POST /decode", upload + random.Random(1).randbytes(_UPLOAD))
    yield Flood("a malformed request", b"GET\0 /\r\n\r\n")
    for line in (
        *("arena-lobby", "arena-games limit=500", f"arena-watch {live}", f"arena-watch {stored}"),
        *("arena-resume", "arena-login p1 guess", f"arena-play {live} 1 e2e4"),
        "arena-listen",
    ):
        yield Flood(line, f"{line}\n".encode() * _LINES, is_http=False)


def run(flood: Flood, port: int, seconds: float) -> int:
    """Returns how many times it was sent."""
    return event_loop.run(_run(flood, port, seconds))


async def _run(flood: Flood, port: int, seconds: float) -> int:
    """Half of the connections wait for each answer, and half hang up and dial again."""
    sent, until = 0, time.monotonic() + seconds

    async def pester(is_patient: bool) -> None:
        nonlocal sent
        while time.monotonic() < until:
            with suppress(OSError, EOFError):
                reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=1 << 24)
                with closing(writer):
                    async with asyncio.timeout(until - time.monotonic()):
                        while True:
                            writer.write(flood.request)
                            sent += 1
                            if not (is_patient and await _answered(flood, reader)):
                                break
                    await asyncio.sleep(_ABANDON_SECONDS)
                    writer.transport.abort()

    await asyncio.gather(*(pester(number % 2 == 0) for number in range(CONNECTIONS)))
    return sent


async def _answered(flood: Flood, reader: asyncio.StreamReader) -> bool:
    """Whether the connection can take another request, now that this one's answer is read."""
    if not flood.is_http:
        for _ in range(_LINES - flood.name.endswith("listen")):  # The last waits for more input.
            await reader.readuntil(b"\n\n")
        return True
    length = re.search(rb"Content-Length: (\d+)", await reader.readuntil(b"\r\n\r\n"))
    return bool(length and await reader.readexactly(int(length[1])))


def _request(line: str, *headers: str) -> bytes:
    return "\r\n".join([f"{line} HTTP/1.1", "Host: 127.0.0.1", *headers, "", ""]).encode()
