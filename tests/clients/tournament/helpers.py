import json
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager
from types import SimpleNamespace

import psutil
from click.testing import CliRunner

from tests.support import ROOT, TURNWIRE, turnwire_after
from turnwire.cli import main
from turnwire.clients.tournament.store.event_store import EventStore


def player(name):
    """The spec of one of `players.py`."""
    return f"python:tests.clients.tournament.players:{name}"


def turnwire(*arguments, fails=False):
    """The output of a command run in this process; if it `fails`, its error."""
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert (result.exit_code != 0) == fails, result.output
    return result.stderr if fails else result.stdout


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


def pids(path):
    return [int(word) for word in path.read_text().split()] if path.exists() else []


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def stuck_after(games):
    """Python for `turnwire_after`: no later game ends, so that a kill cannot come too late."""
    return f"""
import asyncio
from turnwire.clients.tournament.running.manager import Manager

def run(manager, runner, warnings, run=Manager.run):
    def call(method, job, name, call=runner.call):
        is_stuck = method.__name__ == "play" and job.number > {games}
        return asyncio.sleep(600) if is_stuck else call(method, job, name)

    runner.call = call
    return run(manager, runner, warnings)

Manager.run = run
"""


class Event:
    """An event's file, and the commands that take it. The ruleset is chess unless given."""

    def __init__(self, path):
        self.path = path

    def command(self, *arguments):
        return ["match", "--ruleset", "chess", "--out", str(self.path), *map(str, arguments)]

    def run(self, *arguments):
        return turnwire(*self.command(*arguments))

    def refusal(self, *arguments):
        return turnwire(*self.command(*arguments), fails=True)

    @contextmanager
    def running(self, *arguments, after=None, **how):
        """The manager as a process, which is killed on leaving. It first runs any Python given."""
        program = turnwire_after(after) if after else [TURNWIRE]
        how = {"stdout": subprocess.DEVNULL, "text": True, "cwd": ROOT} | how
        with subprocess.Popen([*program, *self.command(*arguments)], **how) as manager:
            try:
                yield manager
            finally:
                manager.kill()

    def export(self, format_name):
        return turnwire("export", self.path, "--format", format_name)

    @property
    def games(self):
        """Each record's fields, with its `result`, and as `notes` the plies after the book."""
        with EventStore.read(self.path) as store:
            return [
                SimpleNamespace(**vars(r), result=result, moves=r.moves, notes=r.plies[r.book :])
                for result, r in store.games()
            ]

    @property
    def endings(self):
        """The winner's name and the reason, game by game."""
        results = (game.result for game in self.games)
        return [(result.players.get(result.winner), result.reason) for result in results]

    @property
    def standings(self):
        return json.loads(turnwire("report", self.path, "--json"))

    @property
    def table(self):
        return {row["name"]: row for row in self.standings["table"]}

    @property
    def stored(self):
        """How many games it holds, at any moment of its life."""
        try:
            with closing(sqlite3.connect(f"file:{self.path}?mode=ro", uri=True)) as sql:
                return sql.execute("SELECT count(*) FROM games").fetchone()[0]
        except sqlite3.OperationalError:
            return 0
