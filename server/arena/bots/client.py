"""The client behind `turnwire join`, which logs a bot in to an arena and then serves the arena."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing, suppress
from itertools import count
from time import monotonic
from typing import Any, NamedTuple

from turnwire.engine import Engine, Game, Limit
from turnwire.engine.players.remote.link import REPLY_TIMEOUT, token_wanted
from turnwire.engine.players.remote.tcp import open_streams
from turnwire.engine.support.address import Address
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.native.fields import Fields
from turnwire.protocol.native.messages import Reply, Request
from turnwire.protocol.native.text_client import TextCodec
from turnwire.protocol.words import read_value
from turnwire.server.dialects.native import Call
from turnwire.server.dialects.text import TextFrontend
from turnwire.server.frontend import Channel
from turnwire.server.hosting.admission import Admission
from turnwire.server.hosting.bots import BotPlan, HostedBot
from turnwire.server.hosting.limits import HostLimits
from turnwire.server.service import Service

_ALLOWED_COMMANDS = frozenset(
    [
        *("hello", "name", "version", "protocol_version", "rulesets", "last-error", "quit"),
        *("set-ruleset", "set-position", "play", "play-moves", "set-clock"),
        *("genmove", "kgs-genmove_cleanup", "search-info", "stop"),
    ]
)
"""The commands that an arena needs. None reaches a file, an option or a program's own commands."""
_FATAL = (Code.UNAUTHORIZED, Code.FORBIDDEN, Code.NOT_FOUND, Code.BAD_ARGUMENT, Code.UNSUPPORTED)
_LIMITS = HostLimits(handshake_time=REPLY_TIMEOUT, idle_time=120)
"""A working arena is never silent for as long as these limits."""
_FIRST_DIAL_SECONDS = 30.0
"""If the arena has never answered after this long, its address is taken to be wrong."""
_LONGEST_PAUSE = 5.0
_CHUNK, _MOST_UNSENT = 1 << 14, 1 << 20


class JoinSettings(NamedTuple):
    address: Address
    name: str
    password: str
    games: int | None = None
    ladders: Sequence[str] = ()


class _CheckingBot(HostedBot):
    """A bot that refuses to set up a ruleset that it cannot play, so that the arena finds out."""

    probe: Engine

    def check_game(self, game: Game) -> None:
        super().check_game(game)
        self.probe.require(game, Limit())


class _ArenaFrontend(TextFrontend):
    """Answers an arena's commands, and refuses any command that an arena does not need."""

    def __init__(self, connection: Channel, on_result: Callable[[Fields], None]) -> None:
        super().__init__(connection)
        self._on_result = on_result
        self.dismissal: str | None = None

    def notice(self, item: Call) -> bool:
        """Notes a dismissal at once, even during a search, which closing will then cancel."""
        if item.request.name == "arena-dismiss":
            self.dismissal = " ".join(map(str, item.request.positional))
        return False

    def handle(self, item: Call) -> Awaitable[None] | None:
        request, command = item.request, item.command
        if request.name in _ALLOWED_COMMANDS:
            return super().handle(item)
        if not command or request.name not in ("options", "arena-result", "arena-dismiss"):
            raise TurnwireError(Code.FORBIDDEN, f"an arena may not send {shown(request.name)}")
        if request.name == "arena-result":
            self._on_result(dict(request.named))
        self.write(self.encode(item, command, []))
        return None


class _StreamWire:
    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._transport = writer.transport
        self.close, self.abort = writer.close, writer.transport.abort
        self.may_read = asyncio.Event()
        self.may_read.set()
        self.pause_reading, self.resume_reading = self.may_read.clear, self.may_read.set

    def write(self, data: bytes) -> None:
        """Sends data, but drops an arena that sends commands and reads no replies."""
        if self._transport.get_write_buffer_size() > _MOST_UNSENT:
            self.abort()
        elif not self._transport.is_closing():
            self._transport.write(data)


class ArenaClient:
    def __init__(
        self, settings: JoinSettings, plan: BotPlan, on_event: Callable[[str, Fields], None]
    ) -> None:
        """`on_event` is told of `entered`, of each `result`, and when the arena is `away`."""
        self._settings, self._bot, self._on_event = settings, _CheckingBot(plan), on_event
        self._admission = Admission(Service([self._bot]), _LIMITS)
        self._games_before: int | None = None  # the account's games at the first login
        self._finished = 0

    async def run(self) -> None:
        """Plays the bot's games, or raises an error if the arena refuses the bot."""
        try:
            await self._bot.prepare()
            async with await self._bot.open_engine() as self._bot.probe:
                await self._keep_dialling()
        finally:
            await self._admission.close()
            await self._bot.pool.close()

    @property
    def _games_left(self) -> int | None:
        wanted = self._settings.games
        return wanted and wanted - (self._finished - (self._games_before or 0))

    @property
    def _is_done(self) -> bool:
        return self._games_left is not None and self._games_left <= 0

    async def _keep_dialling(self) -> None:
        began, tries = monotonic(), count()
        while True:
            cause = "it closed the connection"
            try:
                reader, writer = await open_streams(self._settings.address)
                with closing(writer):
                    if await self._enter(reader, writer):
                        await self._serve(reader, writer)
                tries = count()
            except TurnwireError as error:
                is_late = monotonic() - began > _FIRST_DIAL_SECONDS or error.code == Code.LIMIT
                if error.code in _FATAL or (self._games_before is None and is_late):
                    raise
                cause = error.message
            if self._is_done:
                return
            if not (failures := next(tries)):
                self._on_event("away", {"cause": cause})
            pause = min(0.2 * 1.5 ** min(failures, 20), _LONGEST_PAUSE)
            await asyncio.sleep(pause * random.uniform(0.5, 1))  # Bots must not all return at once.

    async def _enter(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> bool:
        """Logs in, and enters unless no games are left to play. Returns whether it has entered.

        Replies are read one at a time, so that the arena's first commands stay in the stream.
        """
        settings, address, codec = self._settings, self._settings.address, TextCodec()

        async def ask(name: str, *plain: object, **named: object) -> Any:
            given = {key: value for key, value in named.items() if value}
            writer.write(codec.encode(Request(None, name, plain, given)))
            try:
                async with asyncio.timeout(REPLY_TIMEOUT):
                    [reply] = codec.feed(await reader.readuntil(b"\n\n"))
            except (OSError, EOFError, ValueError, asyncio.LimitOverrunError):
                raise TurnwireError(Code.ENGINE_CRASH, f"{address} does not answer") from None
            assert isinstance(reply, Reply)
            if not reply.error:
                return reply.value
            cause, code = shown(reply.error.message, 500), Code.LIMIT.value
            if cause.startswith(Code.UNAUTHORIZED):
                raise token_wanted(address)
            with suppress(TurnwireError):
                code = code if name == "last-error" else (await ask("last-error")).get("code")
            if Code.UNKNOWN_COMMAND in (code, reply.error.code):
                code, cause = Code.UNSUPPORTED, "this server has no arena"
            raise TurnwireError(code, f"{address}: {cause}")

        self._note_games(await ask("arena-login", settings.name, settings.password, bot=True))
        if self._is_done:
            return False
        await ask("arena-enter", games=self._games_left, ladders=list(settings.ladders))
        self._on_event("entered", {})
        return True

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        wire = _StreamWire(writer)
        connection = self._admission.for_transport("join")(wire, "")
        connection.set_frontend(frontend := _ArenaFrontend(connection, self._note_result))
        connection.closed.add_done_callback(lambda _: wire.may_read.set())
        try:
            with suppress(OSError):
                while data := await reader.read(_CHUNK):
                    connection.feed(data)
                    await writer.drain()
                    await wire.may_read.wait()
        finally:
            connection.close()
        await connection.closed
        if frontend.dismissal is not None:
            raise TurnwireError(Code.FORBIDDEN, f"sent away: {shown(frontend.dismissal, 500)}")

    def _note_result(self, result: Fields) -> None:
        self._note_games({"games": read_value(result.get("games", ""))})
        self._on_event("result", result)

    def _note_games(self, account: Fields) -> None:
        if isinstance(finished := account.get("games"), int):
            self._finished = finished
            if self._games_before is None:
                self._games_before = finished
