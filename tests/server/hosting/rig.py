"""A real broker, hosts in and out of process, and a client that types."""

import asyncio
import json
import socket
import subprocess
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import psutil

from tests.scripted_engines import scripted
from tests.support import TURNWIRE, program
from turnwire.clients import Client
from turnwire.server.hosting import metrics

DEADLINE = 60
RANDOM_BOT = '[bots.dice]\nengine = "random"\nruleset = "chess"\n'
WEB = "[web]\nport = 0\n"


def bot(name, spec, *lines):
    """The table of a chess bot."""
    keys = [f"engine = {json.dumps(spec)}", 'rulesets = ["chess"]', *lines]
    return f"[bots.{name}]\n" + "".join(f"{line}\n" for line in keys)


def tls_table(pair):
    return f"[tls]\ncert-file = '{pair[0]}'\nkey-file = '{pair[1]}'\n"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def searching():
    """Whether a host in this process has a search under way."""
    return any(sample.value for sample in metrics.SEARCHES.collect()[0].samples)


def wait_for(condition):
    deadline = time.monotonic() + DEADLINE
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


async def until(condition):
    async with asyncio.timeout(DEADLINE):
        while not (value := condition()):
            await asyncio.sleep(0.01)
    return value


class Held:
    """A UCI program whose every copy makes only as many moves as it has been allowed."""

    def __init__(self, folder, name="held"):
        self._gate, self._log, self._pids = (
            folder / f"{name}.{n}" for n in ("gate", "input", "pid")
        )
        self._log.touch()
        self.allow(0)
        self.spec = scripted("uci", "--gate", self._gate, "--log", self._log, "--pid", self._pids)

    def allow(self, moves):
        self._gate.write_bytes(bytes(moves))

    def asked(self):
        """How many searches its copies have been asked for."""
        return self._log.read_text().count("\ngo ")

    def pids(self):
        return [int(line) for line in self._pids.read_text().split()]


class Mosquitto:
    """Keeps nothing across a restart, which is the harder case."""

    def __init__(self, folder, settings="allow_anonymous true"):
        self.port = free_port()
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self.table = f'[mqtt]\nbroker = "{self.url}"\n'
        self._config = folder / "mosquitto.conf"
        self._config.write_text(f"user root\nlistener {self.port} 127.0.0.1\n{settings}\n")

    def start(self):
        command = [program("mosquitto"), "-c", self._config]
        self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        wait_for(self._listens)

    def stop(self, gently=False):
        (self._process.terminate if gently else self._process.kill)()
        self._process.wait()

    def _listens(self):
        assert self._process.poll() is None, "mosquitto did not start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()


class Typist:
    """A text client on a bare socket."""

    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    def send(self, line):
        self.writer.write(line.encode() + b"\n")

    async def reply(self):
        return (await asyncio.wait_for(self.reader.readuntil(b"\n\n"), DEADLINE)).decode().strip()

    async def ask(self, line):
        self.send(line)
        return await self.reply()

    async def rest(self):
        """All that comes until the server closes."""
        return (await asyncio.wait_for(self.reader.read(), DEADLINE)).decode().strip()


class Running:
    """A host in this process. Its clients are closed with it."""

    def __init__(self, host, stack):
        self.host, self._stack = host, stack
        self.url = host.urls[0]
        self.port = urlsplit(self.url).port

    async def typist(self, port=None, **how):
        reader, writer = await asyncio.open_connection("127.0.0.1", port or self.port, **how)
        self._stack.callback(writer.close)
        return Typist(reader, writer)

    async def client(self, path="", **how):
        return await self._stack.enter_async_context(await Client.connect(self.url + path, **how))


class Daemon:
    def __init__(self, process, log):
        self.process, self._log = process, log
        self.url = process.stdout.readline().strip()
        assert self.url, log.read_text()

    def events(self, name=None):
        """Every line of the log must be JSON."""
        entries = [json.loads(line) for line in self._log.read_text().split("\n")[:-1]]
        return [entry for entry in entries if name in (None, entry["event"])]

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)


@contextmanager
def daemon(path, text, **how):
    """`turnwire host` in a process of its own."""
    path.write_text(text)
    log = path.with_suffix(".log")
    with (
        log.open("w") as stderr,
        subprocess.Popen(
            [TURNWIRE, "host", path], stdout=subprocess.PIPE, stderr=stderr, text=True, **how
        ) as process,
    ):
        try:
            yield Daemon(process, log)
        finally:
            process.kill()
