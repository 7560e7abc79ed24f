"""An arena under load, in a process of its own: many games at once, and many games stored.

With --flood, the games go on while a stranger floods each endpoint in turn, on this machine.
"""

import asyncio
import gc
import multiprocessing
import random
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from itertools import pairwise
from math import ceil, inf
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import click
import psutil

from bench import floods
from bench.arena_clients import WAYS
from bench.arena_games import Move, lasting, seated
from bench.served import mosquitto, server
from turnwire.engine.records.codec import encode_for_arena
from turnwire.engine.records.record import Record, RecordedPly
from turnwire.engine.support import event_loop
from turnwire.engine.support.system import raise_descriptor_limit
from turnwire.protocol.values import Outcome
from turnwire.server.arena import operator
from turnwire.server.arena.games import stored_games
from turnwire.server.arena.games.stored_games import GameHeader
from turnwire.server.arena.plan import Timing
from turnwire.server.arena.store.schema import create_or_migrate

SETTINGS = """
[limits]
connections = 100000
connections-per-address = 100000
handshake-time = 600
[arena]
house = false
[arena.ladders.chess]
[arena.limits]
per-address = 100000
all-games = 100000
"""
MOST_HEARING_MS, MOST_MIB, MOST_PAGE_MS = 50, 500, 100
_LEAST_SHARE = 0.99
"""Of the moves that are offered, this share must be played."""
_WARM_SECONDS, _PLAYERS = 3, 10_000
_CALM_SECONDS = 2
"""Between two floods."""
_LONG_GAMES = {"go": 2000} | ({"fairy:shogi": 100} if find_spec("pyffish") else {})
"""The plies of the stored games whose files are dearest to write."""


class Load(NamedTuple):
    games: int
    spectators: int
    rate: int
    """The moves that are offered each second, in all the games together."""
    way: str

    def plies_in(self, seconds: float) -> int:
        return ceil(seconds * self.rate / self.games) + 1

    def __str__(self) -> str:
        return f"{self.games} games and {self.spectators} spectators, by {self.way}"


async def loaded(folder: Path, load: Load, seconds: int, plies: int | None) -> bool:
    """Plays for so long. With `plies`, each game ends at that length, and another begins."""
    length, memory = plies or load.plies_in(_WARM_SECONDS + seconds), []
    with _arena(folder, "load.db", load.way) as (process, urls):
        async with seated(urls, *load[:2], length, load.way, end=bool(plies)) as hall:
            playing = hall.tasks.create_task(hall.play(load.rate, _WARM_SECONDS + seconds))
            await asyncio.sleep(_WARM_SECONDS)
            began, used, own = time.perf_counter(), _cpu_seconds(process), time.process_time()
            while not playing.done():
                memory.append(process.memory_info().rss / 2**20)
                await asyncio.wait([playing], timeout=max(seconds / 10, 1))
            took, used = time.perf_counter() - began, _cpu_seconds(process) - used
            own = time.process_time() - own
    moves = [move for move in hall.moves if began <= move.sent and move.heard <= began + took]
    median, p99 = _median_and_p99(moves)
    rate, worst = len(moves) / took, max(move.delay_ms for move in moves)
    pause = 1000 * max(b.heard - max(a.heard, b.sent) for a, b in pairwise(moves))
    click.echo(f"{load}: {rate:.0f} moves a second, of {load.rate} offered")
    click.echo(f"  to the opponent: median {median:.1f} ms, p99 {p99:.1f} ms, worst {worst:.1f} ms")
    click.echo(f"  the longest pause, with a move waiting and none heard: {pause:.1f} ms")
    costs = (f"{1000 * cpu / len(moves):.3f} ms" for cpu in (used, own))
    click.echo("  processor time a move: {} in the arena, {} in its clients".format(*costs))
    click.echo(f"  spectators heard {hall.watched} events, and {hall.ended} games ended")
    click.echo(f"  MiB as time passed: {' '.join(f'{mib:.0f}' for mib in memory)}")
    is_kept_up = bool(plies) or rate > _LEAST_SHARE * load.rate
    return is_kept_up and max(p99, pause) < MOST_HEARING_MS and max(memory) < MOST_MIB


def _median_and_p99(moves: list[Move]) -> tuple[float, float]:
    if len(moves) < 2:
        raise click.ClickException("the games have stalled")
    delays = [move.delay_ms for move in moves]
    return statistics.median(delays), statistics.quantiles(delays, n=100)[98]


async def flooded(folder: Path, load: Load, seconds: int, only: str) -> bool:
    """Each flood whose name has `only` in it, and last a void of the oldest stored game."""
    running, first = asyncio.get_running_loop(), f"{0:016x}"

    def chosen(live: str) -> list[floods.Flood]:
        every = floods.floods(live, first, list(map(_id_of, _LONG_GAMES)))
        return [flood for flood in every if only in f"{'HTTP' * flood.is_http} {flood.name}"]

    async def flood_with(flood: floods.Flood) -> str:
        port = urlsplit(urls[flood.is_http]).port
        assert port
        sent = await running.run_in_executor(stranger, floods.run, flood, port, seconds)
        return f"{flood.name}, sent {sent} times"

    async def void() -> str:
        with operator.changing(folder / "stored.db") as sql:
            operator.add_order(sql, operator.VOID, first)
        await asyncio.sleep(seconds)
        return "the games after a void are rated again"

    async def calm() -> str:
        await asyncio.sleep(seconds)
        return "no flood"

    async def measure(trouble: Callable[[], Awaitable[str]]) -> bool:
        began, used = time.perf_counter(), _cpu_seconds(process)
        name = await trouble()
        ended, used = time.perf_counter(), _cpu_seconds(process) - used
        await asyncio.sleep(_CALM_SECONDS)
        median, p99 = _median_and_p99([move for move in hall.moves if began <= move.sent <= ended])
        click.echo(f"{median:9.1f} {p99:7.1f} {used / (ended - began):5.0%}  {name}")
        return p99 < MOST_HEARING_MS

    plies = load.plies_in(_WARM_SECONDS + (len(chosen("0")) + 2) * (seconds + 2 * _CALM_SECONDS))
    with (
        _arena(folder, "stored.db", load.way) as (process, urls),
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as stranger,
    ):
        await running.run_in_executor(stranger, raise_descriptor_limit)
        async with seated(urls, *load[:2], plies, load.way) as hall:
            playing = hall.tasks.create_task(hall.play(load.rate, inf))
            click.echo(f"{load}; ms from a move to the opponent")
            click.echo("   median     p99   CPU")
            await asyncio.sleep(_WARM_SECONDS)
            met = [await measure(calm)]
            for flood in chosen(hall.boards[0].id):
                met.append(await measure(partial(flood_with, flood)))
            met += [await measure(void)]
            playing.cancel()
    return all(met)


def _cpu_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def fill(path: Path, games: int) -> None:
    """One game of chess, over and over, between the player `p0` and each of the others."""
    script = lasting("chess", 60, random.Random(1))
    cards = {c: {"name": f"p{n}", "kind": "bot"} for n, c in enumerate(script.players)}
    plies = tuple(RecordedPly(*ply, 300.1234, 1.2345) for ply in script.history)
    record = encode_for_arena(replace(Record.of(script), plies=plies))
    heading = GameHeader("0", script.ruleset, "chess", True, Timing("300+3"), cards, {})
    count = "WITH RECURSIVE c(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM c WHERE n + 1 < ?)"
    with closing(create_or_migrate(path)) as sql:
        sql.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        sql.execute(
            f"{count} INSERT INTO players SELECT 'p' || n, 'bot', '', 0, 0 FROM c", [_PLAYERS]
        )
        rating = "name, 'chess', 1500 + random() % 500, 60, 0.06, 100, ?, 0"
        sql.execute(f"INSERT INTO ratings SELECT {rating} FROM players", [time.time()])
        game = "n + 1, printf('%016x', n), 'chess', 'white', 'resign', 60, ?, 1, ?, ?"
        row = [games, time.time(), heading.to_json(), record]
        sql.execute(f"{count} INSERT INTO games SELECT {game} FROM c", row)
        for player in ("'p0'", f"'p' || (1 + n % {_PLAYERS - 1})"):
            seat = f"{player}, n + 1, 'chess'"
            sql.execute(f"{count} INSERT INTO seats SELECT {seat} FROM c", [games])
        result = "ladder, finish, player, (player = 'p0') = finish % 2, ?, 0, 1500, 60, 0.06, 1"
        query = f"INSERT INTO results SELECT {result} FROM seats ORDER BY 2, 3"
        sql.execute(query, [time.time()])
        for ruleset, length in _LONG_GAMES.items():
            long_game = Record.of(lasting(ruleset, length, random.Random(1)))
            heading = GameHeader(_id_of(ruleset), long_game.ruleset, None, False, Timing(), {}, {})
            stored_games.finish(sql, heading, long_game, Outcome(None, "agreement"))


def _id_of(ruleset: str) -> str:
    return ruleset.rpartition(":")[2]


def pages(folder: Path, games: int) -> bool:
    middle, times = f"{games // 2:016x}", {}
    paths = [
        *("players", f"players?ladder=chess&page={_PLAYERS // 100}", "players/p0", "players/p7"),
        *("games", "games?before=200", "games?ladder=chess", "games?ladder=none"),
        *("games?player=p0&before=200", "games?player=p7&ladder=chess", "games?player=p0&ladder=x"),
        *(f"games/{middle}", f"games/{middle}.pgn"),
    ]
    with _arena(folder, "stored.db") as (_, urls):
        for path in paths:
            began = time.perf_counter()
            with urllib.request.urlopen(f"{urls[1]}/api/{path}") as response:
                response.read()
            times[path] = 1000 * (time.perf_counter() - began)
    size = (folder / "stored.db").stat().st_size / 2**20
    click.echo(f"{games} stored games, in {size:.0f} MiB; each page at its first asking")
    for path, taken in times.items():
        click.echo(f"  {taken:6.1f} ms  /api/{path}")
    return max(times.values()) < MOST_PAGE_MS


@contextmanager
def _arena(folder: Path, db: str, way: str = "text") -> Iterator[tuple[psutil.Process, list[str]]]:
    with ExitStack() as stack:
        broker = stack.enter_context(mosquitto(folder)) if way == "mqtt" else None
        listener = f'[tcp]\n[mqtt]\nbroker = "mqtt://127.0.0.1:{broker}"' if broker else ""
        (settings := folder / "arena.toml").write_text(SETTINGS + listener)
        flags = "--db", str(folder / db), "--port", "0", "--web-port", "0"
        yield stack.enter_context(server("arena", str(settings), *flags, log=subprocess.DEVNULL))


@click.command(help=__doc__)
@click.option("--games", default=1000, show_default=True, help="At once.")
@click.option("--spectators", default=2000, show_default=True)
@click.option("--rate", default=1000, show_default=True, help="Moves a second, in all the games.")
@click.option("--way", type=click.Choice(WAYS), default="text", show_default=True)
@click.option("--seconds", default=30, show_default=True)
@click.option("--plies", type=click.IntRange(2), help="End games here, and seat new clients.")
@click.option("--stored", default=1_000_000, show_default=True, help="Each takes 4 KiB of disk.")
@click.option(
    "--flood",
    is_flag=False,
    flag_value="",
    metavar="[TEXT]",
    help="Run only floods: all, or those with TEXT in their name, such as HTTP.",
)
@click.option("--flood-seconds", type=click.IntRange(2, 60), default=5, show_default=True)
def main(
    seconds: int, plies: int | None, stored: int, flood: str | None, flood_seconds: int, **how: Any
) -> None:
    load = Load(**how)
    raise_descriptor_limit()
    gc.disable()  # or this process's own pauses would pass for the arena's
    if flood is not None and not (load.games and stored):
        raise click.UsageError("--flood needs both live games and stored ones")
    with tempfile.TemporaryDirectory() as name:
        folder, met = Path(name), []
        if load.games and flood is None:
            met.append(event_loop.run(loaded(folder, load, seconds, plies)))
        if stored:
            fill(folder / "stored.db", stored)
        if flood is not None:
            met.append(event_loop.run(flooded(folder, load, flood_seconds, flood)))
        elif stored:
            met.append(pages(folder, stored))
    if not all(met):
        raise click.ClickException("a target was missed")


if __name__ == "__main__":
    main()
