"""An arena under load, in a process of its own: many games at once, and many games stored."""

import asyncio
import json
import random
import statistics
import subprocess
import tempfile
import time
import urllib.request
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click

from bench.served import Session, server
from turnwire.cli import loop
from turnwire.engine import Game, new_game
from turnwire.engine.records.arena_file import open_arena, pack
from turnwire.engine.records.record import Entry, Record
from turnwire.engine.support.system import raise_descriptor_limit
from turnwire.server.arena.ledger import Heading
from turnwire.server.arena.plan import Pace

RULESETS = ("chess", "go size=9", "belife")
SETTINGS = """
[limits]
connections = 100000
connections-per-address = 100000
[arena]
house = false
[arena.ladders.chess]
[arena.limits]
per-address = 100000
all-games = 100000
"""
MOST_HEARING_MS, MOST_MIB, MOST_PAGE_MS = 50, 500, 100
_AT_ONCE, _WARM_SECONDS, _PLAYERS = 50, 3, 10_000


def lasting(ruleset: str, plies: int, dice: random.Random) -> Game:
    """Random moves, none of which ends the game."""
    for _ in range(1000):
        game = new_game(ruleset)
        while len(game.history) < plies and not game.over:
            game.play(dice.choice(game.legal()))
        if not game.over:
            return game
    raise click.ClickException(f"{ruleset} does not last for {plies} plies; use fewer seconds")


class Board:
    """One game, with its two players and its spectators."""

    def __init__(self, script: Game) -> None:
        self.script = script
        self.seats: dict[str, Session] = {}
        self.sent: list[float] = []
        self.delays: list[float] = []
        self.seen = 0
        self.listening: list[asyncio.Task[None]] = []
        self.moved = asyncio.Event()

    async def set_up(self, url: str, spectators: int) -> None:
        maker, taker, *others = [await Session.open(url) for _ in range(2 + spectators)]
        self.seats = dict(zip(self.script.players, (maker, taker), strict=True))
        for player in (maker, taker):
            await player.ask("arena-resume")
        terms = f'ruleset="{self.script.ruleset}" time=3600+5 colour={self.script.players[0]}'
        self.id = await maker.ask(f"arena-seek {terms}")
        await taker.ask(f"arena-accept {self.id}")
        for session in (maker, taker, *others):
            await session.ask(f"arena-watch {self.id}")
            session.writer.write(b"arena-listen\n")
            self.listening.append(asyncio.create_task(self._listen(session)))

    async def play(self, start: float) -> None:
        for ply, (colour, move) in enumerate(self.script.history):
            await asyncio.sleep(start + ply - time.perf_counter())
            self.moved.clear()
            self.sent.append(time.perf_counter())
            line = f"arena-play {self.id} {ply + 1} {move}\narena-listen\n"
            self.seats[colour].writer.write(line.encode())
            await asyncio.wait_for(self.moved.wait(), 60)

    async def _listen(self, session: Session) -> None:
        is_player = session in self.seats.values()
        with closing(session.writer):
            async for line in session.reader:
                if line.startswith(b"?"):
                    raise click.ClickException(line.decode())
                if b'"last":{' not in line:
                    continue
                if not is_player:
                    self.seen += 1
                elif self.seats[(event := json.loads(line))["last"]["player"]] is not session:
                    self.delays.append(1000 * (time.perf_counter() - self.sent[event["plies"] - 1]))
                    self.moved.set()


async def load(folder: Path, games: int, spectators: int, seconds: int) -> bool:
    dice, gate = random.Random(1), asyncio.Semaphore(_AT_ONCE)
    scripts = [lasting(ruleset, _WARM_SECONDS + seconds, dice) for ruleset in RULESETS * 4]
    boards = [Board(scripts[number % len(scripts)]) for number in range(games)]

    async def set_up(number: int) -> None:
        async with gate:
            await boards[number].set_up(urls[0], len(range(number, spectators, games)))

    with server(*_arena(folder, "load.db"), log=subprocess.DEVNULL) as (process, urls):
        await asyncio.gather(*map(set_up, range(games)))
        start, used = time.perf_counter(), sum(process.cpu_times()[:2])
        await asyncio.gather(*(board.play(start + dice.random()) for board in boards))
        used, took = sum(process.cpu_times()[:2]) - used, time.perf_counter() - start
        await asyncio.sleep(0.5)
        memory = process.memory_info().rss / 2**20
        for board in boards:
            for task in board.listening:
                task.result() if task.done() else task.cancel()
    delays = [delay for board in boards for delay in board.delays[_WARM_SECONDS:]]
    p99, moves = statistics.quantiles(delays, n=100)[98], games * (_WARM_SECONDS + seconds)
    click.echo(f"{games} games and {spectators} spectators, at {moves / took:.0f} moves a second")
    click.echo(f"  to the opponent: median {statistics.median(delays):.1f} ms, p99 {p99:.1f} ms")
    click.echo(f"  spectators heard {sum(board.seen for board in boards)} moves")
    click.echo(f"  {memory:.0f} MiB; {1000 * used / moves:.2f} ms of the arena's CPU a move")
    return p99 < MOST_HEARING_MS and memory < MOST_MIB


def fill(path: Path, games: int) -> None:
    """One game of chess, over and over, between the player `p0` and each of the others."""
    script = lasting("chess", 60, random.Random(1))
    cards = {c: {"name": f"p{n}", "kind": "bot"} for n, c in enumerate(script.players)}
    plies = tuple(Entry(*ply, 300.1234, 1.2345) for ply in script.history)
    record = pack(replace(Record.of(script), plies=plies))
    heading = Heading("0", script.ruleset, "chess", True, Pace("300+3"), cards, {})
    count = "WITH RECURSIVE c(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM c WHERE n + 1 < ?)"
    with closing(open_arena(path, create=True)) as sql:
        sql.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        sql.execute(
            f"{count} INSERT INTO players SELECT 'p' || n, 'bot', '', 0, 0 FROM c", [_PLAYERS]
        )
        rating = "name, 'chess', 1500 + random() % 500, 60, 0.06, 100, ?, 0"
        sql.execute(f"INSERT INTO ratings SELECT {rating} FROM players", [time.time()])
        game = "n + 1, printf('%016x', n), 'chess', 'white', 'resign', 60, ?, 1, ?, ?"
        row = [games, time.time(), json.dumps(heading._asdict()), record]
        sql.execute(f"{count} INSERT INTO games SELECT {game} FROM c", row)
        for player in ("'p0'", f"'p' || (1 + n % {_PLAYERS - 1})"):
            seat = f"{player}, n + 1, 'chess'"
            sql.execute(f"{count} INSERT INTO seats SELECT {seat} FROM c", [games])
        result = "ladder, finish, player, (player = 'p0') = finish % 2, ?, 1500, 60, 0.06, 1"
        query = f"INSERT INTO results SELECT {result} FROM seats ORDER BY 2, 3"
        sql.execute(query, [time.time()])


def pages(folder: Path, games: int) -> bool:
    fill(folder / "stored.db", games)
    middle, times = f"{games // 2:016x}", {}
    paths = [
        *("players", f"players?ladder=chess&page={_PLAYERS // 100}", "players/p0", "players/p7"),
        *("games", "games?before=200", "games?ladder=chess", "games?ladder=none"),
        *("games?player=p0&before=200", "games?player=p7&ladder=chess", "games?player=p0&ladder=x"),
        *(f"games/{middle}", f"games/{middle}.pgn"),
    ]
    with server(*_arena(folder, "stored.db"), log=subprocess.DEVNULL) as (_, urls):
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


def _arena(folder: Path, db: str) -> list[str]:
    (settings := folder / "arena.toml").write_text(SETTINGS)
    return ["arena", str(settings), "--db", str(folder / db), "--port", "0", "--web-port", "0"]


@click.command(help=__doc__)
@click.option("--games", default=1000, show_default=True, help="At once, each a move a second.")
@click.option("--spectators", default=2000, show_default=True)
@click.option("--seconds", default=30, show_default=True)
@click.option("--stored", default=1_000_000, show_default=True, help="Each takes 4 KiB of disk.")
def main(games: int, spectators: int, seconds: int, stored: int) -> None:
    raise_descriptor_limit()
    with tempfile.TemporaryDirectory() as name:
        met = [not games or loop.run(load(Path(name), games, spectators, seconds))]
        met += [not stored or pages(Path(name), stored)]
    if not all(met):
        raise click.ClickException("a target was missed")


if __name__ == "__main__":
    main()
