"""Lets a Go bot join the arena through its CGOS client."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from turnwire.engine import Control, Decision, Engine, Game, Limit
from turnwire.engine.contest.clock import time_shown
from turnwire.engine.players.checks import checked_move
from turnwire.engine.players.remote.link import REPLY_TIMEOUT
from turnwire.engine.rules.asking import ask
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.go import cgos
from turnwire.protocol.lines import LineReader, Overlong
from turnwire.protocol.values import RESIGN
from turnwire.server.arena.arena import Arena
from turnwire.server.arena.bots.connected import ConnectedBot
from turnwire.server.arena.bots.remote import ReplyReader
from turnwire.server.arena.bots.seat import BotDisconnected, Seat
from turnwire.server.arena.members import Member
from turnwire.server.arena.plan import Ladder
from turnwire.server.connection import Connection

_MOST_UNREAD = 8
_READY_SECONDS = 600.0
"""How long a client has to ask for another game. It may still be searching after losing on time."""


class _LineChannel:
    """A connection to a client that speaks only when it is asked, one line at a time."""

    def __init__(self, connection: Connection) -> None:
        self.on_lost: Callable[[], None] = lambda: None
        self.is_lost = False
        self._connection = connection
        self._reader = LineReader(cgos.LONGEST_LINE)
        self._unread: deque[str] = deque()
        self._changed = asyncio.Event()
        replies = ReplyReader(connection, self._on_data, self._on_lost)
        self.send = replies.ask
        connection.set_frontend(replies)

    async def read(self, control: Control | None = None) -> str | None:
        """Returns the next line, or None if the search is stopped first."""
        control = control or Control()
        with control.on_stop(self._changed.set):
            while not (self._unread or self.is_lost or control.stopped):
                self._changed.clear()
                await self._changed.wait()
        if self._unread or control.stopped:
            return None if control.stopped else self._unread.popleft()
        raise BotDisconnected("the connection was closed")

    async def ask(self, question: str) -> str:
        self.send(cgos.write_line(question))
        return await self.read() or ""

    def close(self, cause: str | None = None) -> None:
        if cause:
            self.send(cgos.write_line("Error:", cause))
        self._connection.close()

    def _on_data(self, data: bytes) -> None:
        for line in self._reader.feed(data):
            if isinstance(line, Overlong) or len(self._unread) >= _MOST_UNREAD or line == "quit":
                return self._connection.close()
            self._unread += [line.strip()] if line.strip() else []
        self._changed.set()

    def _on_lost(self) -> None:
        self.is_lost = True
        self._changed.set()
        self.on_lost()


class CgosBot(ConnectedBot, Engine):
    def __init__(self, member: Member, channel: _LineChannel) -> None:
        ConnectedBot.__init__(self, member)
        Engine.__init__(self)
        self.engine, self._channel = self, channel
        self._seat: Seat | None = None
        self._plies_sent = 0  # the plies that the client's board has
        channel.on_lost = lambda: self.wakeup.notify({})

    def dismiss(self, cause: str | None) -> None:
        self._channel.close(cause)

    def check(self) -> None:
        if self._channel.is_lost:
            raise BotDisconnected("the connection was closed")

    async def ping(self) -> None:
        self.check()
        self._channel.send(cgos.write_line("info", "waiting"))

    async def playable(self, ladders: Sequence[Ladder]) -> list[Ladder]:
        return list(ladders)

    async def introduce(self, seat: Seat) -> None:
        header, game = seat.game.header, seat.game.contest.game
        if header.ladder not in [ladder.name for ladder in self.ladders]:
            self.dismiss(f"{self.member.name} has a game of {header.ruleset} to finish first")
            self.check()
        self._seat, base = seat, header.timing.control.base or 0.0
        white, black = (
            cgos.write_player(c["name"], c.get("rating"), provisional=c.get("provisional", True))
            for c in map(header.players.__getitem__, ("white", "black"))
        )
        moves = [(ply.move, base if ply.clock is None else ply.clock) for ply in seat.game.plies]
        size, komi, number = game.settings["size"], game.settings["komi"], int(header.id[:7], 16)
        self._plies_sent = len(moves)
        self._channel.send(cgos.write_setup(number, size, komi, base, white, black, moves))

    async def think(self, game: Game, limit: Limit, control: Control) -> Decision:
        self._catch_up()
        self._channel.send(cgos.write_genmove(game.turn, time_shown(limit.clocks[game.turn])))
        answer = await self._channel.read(control)
        self._plies_sent += 1
        if answer is None:
            return Decision(RESIGN)
        return Decision(await ask(game, checked_move, self.member.name, game, answer.split()[0]))

    async def report(self, seat: Seat) -> None:
        contest = seat.game.contest
        assert contest.outcome
        self._catch_up()
        today, margin = f"{datetime.now(UTC):%Y-%m-%d}", contest.record().margin
        self._channel.send(cgos.write_gameover(today, contest.outcome, margin))
        try:
            async with asyncio.timeout(_READY_SECONDS):
                while await self._channel.read() != "ready":  # skips any move that came too late
                    pass
        except TimeoutError:
            raise BotDisconnected("it did not say ready") from None

    def _catch_up(self) -> None:
        assert self._seat
        plies = self._seat.game.plies
        for ply in plies[self._plies_sent :]:
            self._channel.send(cgos.write_play(ply.player, ply.move, ply.clock or 0.0))
        self._plies_sent = len(plies)


async def _log_in(
    arena: Arena, ladder: Ladder, connection: Connection, channel: _LineChannel
) -> None:
    try:
        async with asyncio.timeout(REPLY_TIMEOUT):
            if not cgos.is_player(await channel.ask("protocol")):
                raise TurnwireError(Code.UNSUPPORTED, "this port is for engines; watch on the web")
            name, password = await channel.ask("username"), await channel.ask("password")
        if len(password.split()) > 1:
            raise TurnwireError(Code.UNSUPPORTED, "a password cannot be changed by CGOS")
        address = connection.session.address
        member, _ = await arena.accounts.log_in(name, password, address, bot=True)
    except TurnwireError as error:
        channel.close(error.message)
    except (BotDisconnected, TimeoutError):
        channel.close()
    else:
        arena.enter(CgosBot(member, channel), [ladder])


def serve(arena: Arena, ladder: Ladder, connection: Connection) -> Connection:
    """Makes a new connection speak CGOS."""
    arena.games.spawn(_log_in(arena, ladder, connection, _LineChannel(connection)))
    return connection
