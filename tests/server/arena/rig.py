"""A real arena in a process of its own, and those who come to it."""

import json
import os
import socket
import subprocess
import time
import urllib.request
from contextlib import ExitStack

from tests.support import TURNWIRE
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.native.messages import Event, Request
from turnwire.protocol.native.rpc import RpcCodec

PASSWORD = "correct horse"
PATIENCE = 90
MATE = ["f2f3", "e7e5", "g2g4", "d8h4"]
CHESS = ("--ruleset", "chess", "--time", "600", "--no-house")


def until(probe):
    deadline = time.monotonic() + PATIENCE
    while not (found := probe()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class ArenaProcess(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.db = folder, folder / "arena.db"
        self.port = self.web_port = 0

    def open(self, *flags, settings=None, command="arena", **how):
        """On the ports that it had before, if it is opened again."""
        self.opening = lambda: self.open(*flags, settings=settings, command=command, **how)
        line = [TURNWIRE, command, "--port", str(self.port), "--web-port", str(self.web_port)]
        if settings is not None:
            (self.folder / "arena.toml").write_text(settings)
            line.append("arena.toml")
        log = self.enter_context((self.folder / "log").open("a"))
        self.process = self.start([*line, *flags], stdout=subprocess.PIPE, stderr=log, **how)
        self.spec, self.web = self.read_address(), self.read_address()
        self.port, self.web_port = (int(url.rpartition(":")[2]) for url in (self.spec, self.web))
        return self

    def read_address(self):
        line = self.process.stdout.readline()
        assert line, self.log
        return line.strip()

    def start(self, line, **how):
        process = self.enter_context(subprocess.Popen(line, cwd=self.folder, text=True, **how))
        self.callback(process.kill)
        return process

    def kill_and_open(self):
        self.process.kill()
        self.process.wait()
        self.opening()

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def get(self, path):
        with urllib.request.urlopen(f"{self.web}/api/{path}", timeout=PATIENCE) as response:
            is_json = response.headers.get_content_type() == "application/json"
            return json.load(response) if is_json else response.read().decode()

    def run(self, *line):
        return subprocess.run([TURNWIRE, *line], cwd=self.folder, capture_output=True, text=True)

    def admin(self, *line):
        done = self.run("admin", *line)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def join(self, name, *flags, password=PASSWORD, spec=None):
        line = [TURNWIRE, "join", spec or self.spec, "--name", name, "--engine", "random", *flags]
        env = os.environ | {"TURNWIRE_PASSWORD": password}
        return self.start(line, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def dial(self, port=None):
        return self.enter_context(
            socket.create_connection(("127.0.0.1", port or self.port), PATIENCE)
        )

    def stranger(self):
        return Caller(self.dial())

    def guest(self, key=None):
        caller = self.stranger()
        caller.key = caller.ask("resume", *filter(None, [key]))["key"]
        return caller

    def person(self, name):
        caller = self.stranger()
        caller.key = caller.ask("login", name, PASSWORD, new=True)["key"]
        return caller


class Caller:
    def __init__(self, connection):
        self.socket, self._codec, self.events = connection, RpcCodec(), []

    def send(self, command, *plain, number=1, prefix="arena-", **named):
        self.socket.sendall(self._codec.encode(Request(number, prefix + command, plain, named)))

    def ask(self, command, *plain, **named):
        self.send(command, *plain, **named)
        while not (replies := self._receive()):
            pass
        if replies[0].error:
            raise replies[0].error
        return replies[0].value

    def refusal(self, command, *plain, **named):
        try:
            self.ask(command, *plain, **named)
        except TurnwireError as error:
            return f"{error.code}: {error}"
        raise AssertionError(f"{command} was not refused")

    def hear(self, kind, **facts):
        """The first such event. Those before it are dropped."""
        self.send("listen", number=2)
        while True:
            while self.events:
                event = self.events.pop(0)
                if (facts | {"event": kind}).items() <= event.items():
                    return event
            self._receive()

    def state(self, game):
        return self.ask("watch", game)["state"]

    def _receive(self):
        data = self.socket.recv(1 << 16)
        assert data, "the connection was closed"
        messages = list(self._codec.feed(data))
        self.events += [one.value[0] for one in messages if isinstance(one, Event)]
        return [one for one in messages if not isinstance(one, Event) and one.id != 2]


def begin(first, second, colour="white", **terms):
    game = first.ask("seek", colour=colour, **terms or {"ruleset": "chess", "time": "600"})
    second.ask("accept", game)
    for caller in (first, second):
        caller.ask("watch", game)
    return game


def play(game, callers, moves, after=0):
    for ply, move in enumerate(moves, after):
        callers[ply % 2].ask("play", game, ply + 1, move)
