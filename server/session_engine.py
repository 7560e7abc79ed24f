"""A session's engine, which is opened when first needed and restarted after a crash."""

import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from turnwire.engine import Engine, Game
from turnwire.engine.players.interface import Identity
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.options import Option, Value, find_option
from turnwire.server.permissions import WITHHELD, may_send, remote_form
from turnwire.server.service import Bot

T = TypeVar("T")

_PRIVATE_FAILURES = {Code.ENGINE_CRASH, Code.NOT_FOUND, Code.BAD_FILE, Code.UNAUTHORIZED}
"""The failures whose messages may quote the engine's command, its files or its stderr."""

log = logging.getLogger(__name__)


class SessionEngine:
    def __init__(self, bot: Bot, settings: dict[str, Value], *, local: bool) -> None:
        self.settings = settings
        """The options that the client has set. They are set again whenever the engine opens."""
        self.knows_game = False
        """Whether the engine has been told that the current game began."""
        self._bot, self._local = bot, local
        self._engine: Engine | None = None

    @property
    def is_open(self) -> bool:
        return self._engine is not None

    @property
    def identity(self) -> Identity | None:
        """What a wrapped engine says about itself, once it is open."""
        return self._engine.identity if self._engine else None

    async def open(self) -> Engine:
        """Returns the engine, and opens it first if need be."""
        if self._engine is None:
            try:
                with self.hiding_causes():
                    self._engine = await self._bot.open_engine()
                    for name, value in self.settings.items():
                        await self._engine.configure(name, value)
            except BaseException:
                await self.close()
                raise
        return self._engine

    async def close(self) -> None:
        engine, self._engine, self.knows_game = self._engine, None, False
        if engine:
            await engine.close()

    async def announce(self, game: Game) -> None:
        """Tells the engine that the game has begun, unless it knows."""
        engine = await self.open()
        if not self.knows_game:
            await self.call(lambda: engine.new_game(game))
            self.knows_game = True

    async def options(self) -> list[Option]:
        """Returns the engine's options that this client may set."""
        return list(filter(None, map(self._permitted, (await self.open()).options)))

    async def set_option(self, name: str, raw: object) -> None:
        engine = await self.open()
        declared = find_option(engine.options, name)
        option = self._permitted(declared)
        if option is None:
            raise TurnwireError(Code.FORBIDDEN, f"only the operator may set {declared.name}")
        value = option.read(raw)
        await self.call(lambda: engine.configure(option.name, value))
        if option.kind != "button":
            self.settings[option.name] = value

    def _permitted(self, option: Option) -> Option | None:
        if self._local or (self._bot.allows(option.name) and option.name.lower() not in WITHHELD):
            return option
        return remote_form(option, of_program=self._bot.is_program)

    def extensions(self) -> list[str]:
        """Returns the commands of an open GTP program that this client may send."""
        listed = self.identity.extras if self.identity and self._bot.scheme == "gtp" else ()
        return [n for n in listed if may_send(n, trusted=self._local or self._bot.allows(n))]

    async def call(
        self, call: Callable[[], Awaitable[T]], retry: Callable[[float], Awaitable[T]] | None = None
    ) -> T:
        """Calls the engine, and once more if it crashes. `retry` is given the seconds lost."""
        began = time.monotonic()
        with self.hiding_causes():
            try:
                return await call()
            except TurnwireError as error:
                if error.code != Code.ENGINE_CRASH:
                    raise
            return await (retry(time.monotonic() - began) if retry else call())

    @contextmanager
    def hiding_causes(self) -> Iterator[None]:
        """Logs the cause of an engine's failure, and keeps it from a remote client."""
        try:
            yield
        except TurnwireError as error:
            is_late, bot = error.code == Code.ENGINE_TIMEOUT, self._bot.name
            if self._local or not (is_late or error.code in _PRIVATE_FAILURES):
                raise
            log.warning("a client's engine failed", extra={"bot": bot, "cause": str(error)})
            how = "missed a deadline" if is_late else "has died or cannot be reached"
            message = f"the engine of bot {bot} {how}; the server's log says why"
            raise TurnwireError(error.code if is_late else Code.ENGINE_CRASH, message) from None
