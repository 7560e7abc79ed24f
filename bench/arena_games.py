"""Many games at an arena, whose moves are sent at a steady rate."""

import asyncio
import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import cycle
from time import perf_counter, sleep
from typing import NamedTuple

import click

from bench.arena_clients import Dialler, TextClient
from turnwire.engine import Game, new_game

RULESETS = ("chess", "go size=9", "belife")
_AT_ONCE = 50
_TICK_SECONDS = 0.001


def lasting(ruleset: str, plies: int, dice: random.Random) -> Game:
    """Returns a game of random moves, none of which ends it."""
    for _ in range(100):
        game = new_game(ruleset)
        while len(game.history) < plies and _play_on(game, dice):
            pass
        if len(game.history) == plies:
            return game
    raise click.ClickException(f"{ruleset} does not last for {plies} plies")


def _play_on(game: Game, dice: random.Random) -> bool:
    for move in dice.sample(legal := game.legal(), len(legal)):
        game.play(move)
        if not game.over:
            return True
        game.undo()
    return False


class Move(NamedTuple):
    """When a move was sent, and when the opponent heard of it."""

    sent: float
    heard: float

    @property
    def delay_ms(self) -> float:
        return 1000 * (self.heard - self.sent)


class Board:
    """One game after another, each between new guests and before new spectators."""

    def __init__(self, hall: "Hall", script: Game, spectators: int) -> None:
        self._hall, self._spectators = hall, spectators
        self._ruleset, self._colours = script.ruleset, script.players
        self._moves = [(script.players.index(colour), move) for colour, move in script.history]
        self._clients: list[TextClient] = []
        self._is_ready = False

    async def set_up(self, plies: int | None = None) -> None:
        """Seats the clients for a game of so many plies, or of the whole script."""
        self._clients = clients = [await self._hall.dial() for _ in range(2 + self._spectators)]
        for player in clients[:2]:
            await player.ask("arena-resume")
        terms = {"ruleset": self._ruleset, "time": "3600+5", "colour": self._colours[0]}
        self.id = await clients[0].ask("arena-seek", **terms, link=True)
        await clients[1].ask("arena-accept", self.id)
        self._listen, self._event = (
            clients[0].encode("arena-listen"),
            clients[0].marker("id", self.id),
        )
        for seat, client in enumerate(clients):
            await client.ask("arena-watch", self.id)
            client.on_data = self._count if seat > 1 else self._ignore
            client.write(self._listen)
        self._ply, self._plies, self._is_ready = 0, plies or len(self._moves), True

    def move(self) -> None:
        """Sends the next move, unless the last has not been heard yet, or resigns at the end."""
        if not self._is_ready:
            return
        seat, move = self._moves[self._ply % len(self._moves)]
        mover, self._opponent = self._clients[seat], self._clients[1 - seat]
        self._ply += 1
        if self._ply > self._plies:
            request = mover.encode("arena-act", self.id, "resign")
            self._awaited = mover.marker("phase", "over")
        else:
            request = mover.encode("arena-play", self.id, self._ply, move)
            self._awaited = mover.marker("plies", self._ply)
        self._opponent.on_data, self._unread, self._is_ready = self._hear, b"", False
        self._sent = perf_counter()
        mover.write(request + self._listen)

    def leave(self) -> None:
        for client in self._clients:
            client.close()

    def _hear(self, data: bytes) -> None:
        self._unread += data
        if self._awaited not in self._unread:
            return
        self._opponent.on_data = self._ignore
        if self._ply > self._plies:
            self.leave()
            self._hall.ended += 1
            self._hall.tasks.create_task(self.set_up())
        else:
            self._hall.moves.append(Move(self._sent, perf_counter()))
            self._is_ready = True

    def _count(self, data: bytes) -> None:
        self._hall.watched += data.count(self._event)

    def _ignore(self, data: bytes) -> None:
        pass


class Hall:
    """All the boards, and what has been measured at them."""

    def __init__(self, dialler: Dialler, tasks: asyncio.TaskGroup) -> None:
        self.dial, self.tasks = dialler.dial, tasks
        self._may_block = dialler.way != "mqtt"
        """Whether to read the sockets only between ticks, which adds up to a tick to each delay.

        The arena would otherwise pay for waking this process at each write, as over a network it
        does not. The client of a broker reads only one message at a time, and so cannot wait.
        """
        self.boards: list[Board] = []
        self.moves: list[Move] = []
        self.watched = self.ended = 0
        """How many events the spectators have heard, and how many games have ended."""

    async def play(self, rate: float, seconds: float) -> None:
        """Gives the boards this many turns a second. A board that is not ready misses its turn."""
        start, turns, boards = perf_counter(), 0, cycle(self.boards)
        while (elapsed := perf_counter() - start) < seconds:
            while turns < elapsed * rate:
                next(boards).move()
                turns += 1
            if self._may_block:
                sleep(_TICK_SECONDS)
            await asyncio.sleep(0 if self._may_block else _TICK_SECONDS)


@asynccontextmanager
async def seated(
    urls: list[str],
    games: int,
    spectators: int,
    plies: int,
    way: str = "text",
    *,
    end: bool = False,
) -> AsyncIterator[Hall]:
    """Sets up games of so many plies. With `end`, the first are shorter, and so end one by one."""
    dice, gate, dialler = random.Random(1), asyncio.Semaphore(_AT_ONCE), Dialler(urls, way)
    scripts = cycle([lasting(ruleset, plies, dice) for ruleset in RULESETS * 4])

    async def set_up(board: Board) -> None:
        async with gate:
            await board.set_up(dice.randint(2, plies) if end else None)

    async with asyncio.TaskGroup() as tasks:
        hall = Hall(dialler, tasks)
        for number in range(games):
            hall.boards.append(Board(hall, next(scripts), len(range(number, spectators, games))))
        await asyncio.gather(*map(set_up, hall.boards))
        yield hall
    await dialler.close()
