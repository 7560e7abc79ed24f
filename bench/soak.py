"""The soak of `bench.load`: every reply is checked against a game kept on this side."""

import asyncio
import random
import shlex
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import aiohttp
import click
import psutil

from bench.programs import TURNWIRE
from bench.served import Session, mosquitto, server
from turnwire.clients import Client
from turnwire.engine import Code, TurnwireError, new_game

_TOKEN = "soak"
_FILE = """
token-file = "token"
tcp.port = 0
web.port = 0
mqtt.broker = "mqtt://127.0.0.1:{broker}"
limits = {{ handshake-time = 2, idle-time = 5, resume-time = 5, search-time = 2, memory = 16 }}
bots.own.engine = "builtin"
bots.program = {{ engine = '''uci:{program}''', rulesets = ["chess"], limits.processes = 2 }}
"""
_WARM_UP, _SETTLE, _KILL_EVERY, _PATIENCE = 60.0, 40.0, 5.0, 120.0
_TOLERANCE = 0.05
"""The share by which resident memory may differ, since allocators keep what they are given."""


class Usage(NamedTuple):
    kib: int
    threads: int
    descriptors: int
    children: int

    @classmethod
    def of(cls, host: psutil.Process) -> "Usage":
        kib = host.memory_info().rss // 1024
        return cls(kib, host.num_threads(), host.num_fds(), len(host.children(recursive=True)))


class Crowd:
    def __init__(self, host: psutil.Process, urls: list[str], seed: int) -> None:
        self.tally: Counter[str] = Counter()
        self.wrong: list[str] = []
        self.resident: list[int] = []
        """KiB, at each kill."""
        self._host = host
        self._tcp, self._web, self._mqtt = urls
        self._random = random.Random(seed)

    async def run(self, seconds: float, clients: int) -> None:
        """Ends with the host at rest: timers run out, and one program ready as at first."""
        end = time.monotonic() + seconds
        await asyncio.gather(self._kill_engines(end), *(self._visit(end) for _ in range(clients)))
        async with await Client.connect(f"{self._tcp}/program", token=_TOKEN) as client:
            await client.genmove(time=2)
        await asyncio.sleep(_SETTLE)

    async def _visit(self, end: float) -> None:
        kinds: list[Callable[[], Awaitable[None]]] = [self.play] * 3
        kinds += [self.browse, self.stall, self.garbage, self.vanish]
        while time.monotonic() < end:
            kind = self._random.choice(kinds)
            self.tally[kind.__name__] += 1
            try:
                await asyncio.wait_for(kind(), _PATIENCE)
            except Exception as error:
                self.wrong.append(f"{kind.__name__}: {error!r}")
            await asyncio.sleep(self._random.random())

    async def _kill_engines(self, end: float) -> None:
        while time.monotonic() < end:
            await asyncio.sleep(_KILL_EVERY)
            self.resident.append(Usage.of(self._host).kib)
            with suppress(psutil.Error, IndexError):
                engines = [child for child in self._host.children() if "engine" in child.cmdline()]
                self._random.choice(engines).kill()
                self.tally["engines killed"] += 1

    def _expect(self, got: object, wanted: object) -> None:
        self.tally["replies checked"] += 1
        if got != wanted:
            raise AssertionError(f"{got!r}, not {wanted!r}")

    async def play(self) -> None:
        rulesets = ("go size=9", "belife size=9", "chess")
        bot = self._random.choice(["own", "program"])
        game = new_game("chess" if bot == "program" else self._random.choice(rulesets))
        url = self._random.choice([self._tcp, self._tcp, self._mqtt])
        async with await Client.connect(f"{url}/{bot}", token=_TOKEN) as client:
            await client.set_ruleset(game.ruleset)
            for _ in range(self._random.randrange(8)):
                if not game.over:
                    await client.play(game.play(self._random.choice(game.legal())))
                try:
                    if not game.over and (move := await client.genmove(nodes=30)) != "resign":
                        self._expect(game.play(move), move)
                except TurnwireError as error:
                    if bot != "program" or error.code not in (Code.ENGINE_CRASH, Code.LIMIT):
                        raise
                    self.tally[f"moves refused ({error.code})"] += 1
                self._expect(await client.position(), game.position())
                self._expect(await client.legal(), game.legal())
                await asyncio.sleep(0.1)

    async def browse(self) -> None:
        async with aiohttp.ClientSession() as http, http.ws_connect(f"{self._web}/ws") as page:
            for line, reply in ((f"auth {_TOKEN}", "="), ("perft 1", "= 362")):
                await page.send_str(line)
                self._expect((await page.receive_str()).strip(), reply)
            self._expect((await http.get(f"{self._web}/health")).status, 200)

    async def stall(self) -> None:
        """Falls silent, before or after its token, until the host has had enough."""
        session = await Session.open(self._tcp)
        with closing(session.writer):
            if self._random.random() < 0.5:
                await session.ask(f"auth {_TOKEN}")
                session.writer.write(b"commands\n" * 20 + b"play b")
            else:
                session.writer.write(b"auth so")
            last = (await session.reader.read()).split(b"\n\n")[-2]
            self._expect(last.startswith((b"? idle", b"? no auth")), True)

    async def garbage(self) -> None:
        session = await Session.open(self._tcp)
        with closing(session.writer), suppress(ConnectionError):
            if self._random.random() < 0.7:
                await session.ask(f"auth {_TOKEN}")
            opening = self._random.choice([b"", b"\x94", b"uci\n", b"xboard\n", b"x" * 2**21])
            session.writer.write(opening + self._random.randbytes(self._random.randrange(9000)))
            session.writer.write_eof()
            self._expect(b"internal error" in await session.reader.read(), False)

    async def vanish(self) -> None:
        """Drops in the middle of a search, or with replies unread, and leaves a game to resume."""
        session = await Session.open(self._tcp)
        for line in (f"auth {_TOKEN}", f"bot {self._random.choice(['own', 'program'])}"):
            await session.ask(line)
        await session.ask("session-key")
        last = self._random.choice([b"analyze\n", b"perft 9\n", b"genmove\n", b"commands\n" * 200])
        session.writer.write(b"name\n" + last)
        session.writer.transport.pause_reading()  # type: ignore[attr-defined]
        await asyncio.sleep(self._random.random() / 20)
        session.writer.transport.abort()


async def run_soak(seconds: float, clients: int, seed: int) -> bool:
    """Whether every reply was right, and the host ended where it began after its warm-up."""
    with tempfile.TemporaryDirectory() as name, mosquitto(folder := Path(name)) as port:
        program = shlex.join([TURNWIRE, "engine", "--engine", "random"])
        (folder / "token").write_text(_TOKEN)
        (folder / "bots.toml").write_text(_FILE.format(broker=port, program=program))
        with (
            (folder / "log").open("w") as log,
            server("host", str(folder / "bots.toml"), log=log.fileno()) as (host, urls),
        ):
            crowd = Crowd(host, urls, seed)
            click.echo(f"cold   {Usage.of(host)}")
            await crowd.run(min(_WARM_UP, seconds), clients)
            click.echo(f"warm   {(before := Usage.of(host))}")
            crowd.tally.clear()
            crowd.resident.clear()
            await crowd.run(seconds, clients)
            click.echo(f"after  {(after := Usage.of(host))}")
        lines = (folder / "log").read_text().splitlines()
    click.echo(f"MiB each minute, under load: {[kib // 1024 for kib in crowd.resident[11::12]]}")
    faults = crowd.wrong + [line for line in lines if '"level": "error"' in line]
    click.echo(", ".join(f"{what}: {count}" for what, count in sorted(crowd.tally.items())))
    click.echo("\n".join([f"wrong replies and logged errors: {len(faults)}", *faults[:20]]))
    return not faults and after[1:] == before[1:] and after.kib <= before.kib * (1 + _TOLERANCE)
