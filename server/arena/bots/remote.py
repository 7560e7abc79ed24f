"""A native bot's connection. After `arena-enter` the roles swap, and the arena sends commands."""

from collections.abc import Callable, Sequence
from time import monotonic

from turnwire.engine import Game, Limit, Outcome
from turnwire.engine.players.remote.link import PeerLink
from turnwire.engine.players.remote.native import NativeEngine
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.lines import MAX_MESSAGE, too_long
from turnwire.protocol.native.fields import outcome_fields
from turnwire.protocol.native.text_client import TextCodec
from turnwire.server.arena.bots.connected import ConnectedBot
from turnwire.server.arena.bots.seat import BotDisconnected, Seat
from turnwire.server.arena.members import Member
from turnwire.server.arena.plan import Ladder
from turnwire.server.connection import Connection
from turnwire.server.frontend import Channel, Frontend
from turnwire.server.session import fresh_game

_ROUND_TRIPS = 2
"""A move takes one round trip for the move itself, and another for the search's details."""


class ReplyReader(Frontend[bytes]):
    """Reads a bot's replies, and allows it one message's worth of bytes for each request."""

    def __init__(
        self, connection: Channel, take: Callable[[bytes], None], on_lost: Callable[[], None]
    ) -> None:
        super().__init__(connection)
        self._take, self._on_lost = take, on_lost
        self._received = 0

    def ask(self, data: bytes) -> None:
        self._received = 0
        self.write(data)

    def decode(self, data: bytes) -> list[bytes]:
        return [data] if data else []

    def handle(self, item: bytes) -> None:
        self._received += len(item)
        if self._received > MAX_MESSAGE:
            raise too_long(MAX_MESSAGE)
        self._take(item)

    def refuse(self, item: bytes, error: TurnwireError) -> None:
        self.connection.close()

    def cancel(self) -> None:
        super().cancel()
        self._on_lost()
        del self._take, self._on_lost  # They refer to us, and no cycle should outlive a connection.


class _InboundEngine(NativeEngine):
    """An engine that connected to us. We cannot redial it if the connection is lost."""

    redials = False

    def __init__(self, link: PeerLink) -> None:
        super().__init__(link.name)
        self._only_link = link

    async def dial(self) -> PeerLink:
        if self._only_link.failure:
            raise self._only_link.failure
        return self._only_link

    async def end_game(self, game: Game, outcome: Outcome) -> str | None:
        """Does nothing: `arena-result` tells the bot more, once the game has been rated."""
        return None


class RemoteBot(ConnectedBot):
    def __init__(self, member: Member, connection: Connection, games: float) -> None:
        super().__init__(member, games)
        self._connection = connection

        async def hang_up() -> None:
            connection.close()

        replies = ReplyReader(connection, lambda data: self._link.received(data), self._on_lost)
        self._link: PeerLink = PeerLink(member.name, TextCodec(), replies.ask, hang_up)
        self.engine = _InboundEngine(self._link)
        connection.set_frontend(replies)

    def dismiss(self, cause: str | None) -> None:
        if cause:
            self._link.send("arena-dismiss", cause[:500])
        self._link.send("quit")
        self._connection.close()

    def check(self) -> None:
        if self._link.failure:
            raise BotDisconnected(self._link.failure.message)

    async def ping(self) -> None:
        began = monotonic()
        await self._call("protocol_version")
        self.lag = _ROUND_TRIPS * (monotonic() - began)

    async def playable(self, ladders: Sequence[Ladder]) -> list[Ladder]:
        """Returns the ladders whose rulesets the bot agrees to set up."""
        await self.engine.open()
        found = []
        for ladder in ladders:
            game = await fresh_game(ladder.ruleset)
            try:
                self.engine.require(game, Limit())
                await self.engine.new_game(game)
                found.append(ladder)
            except TurnwireError:
                self.check()
        return found

    async def introduce(self, seat: Seat) -> None:
        await self.ping()

    async def report(self, seat: Seat) -> None:
        header, contest = seat.game.header, seat.game.contest
        opponent = seat.game.seats[contest.game.opponent(seat.colour)]
        assert contest.outcome
        await self._call(
            "arena-result",
            id=header.id,
            ladder=header.ladder,
            colour=seat.colour,
            opponent=opponent.name,
            **outcome_fields(contest.outcome),
            rating=self.member.profile(header.ladder).get("rating"),
            games=self.member.finished,
        )

    async def _call(self, command: str, **named: object) -> None:
        """Sends a command and waits for the reply, which may be a refusal."""
        try:
            await self._link.call(command, **named)
        except TurnwireError:
            self.check()

    def _on_lost(self) -> None:
        self._link.lost(TurnwireError(Code.ENGINE_CRASH, "the connection was closed"))
        self.wakeup.notify({})
