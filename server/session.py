"""One client's game and engine. Every dialect is a translation onto this."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from math import inf
from typing import TypeVar

from turnwire.engine import Control, Engine, Game, new_game
from turnwire.engine.games import GTP_RULESET
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option, Value, find_option
from turnwire.protocol.values import RESIGN, Decision, Limit, Solution
from turnwire.server.clocks import Clocks
from turnwire.server.service import Bot, Service

T = TypeVar("T")

MAX_PERFT = 32


class Session:
    """Used for one command at a time. A method that fails changes nothing."""

    def __init__(self, service: Service, *, local: bool = False) -> None:
        self.service = service
        self.local = local
        """Whether the client is the operator, on stdin, and so may name files."""
        self.authorized = not service.token
        self.bot = service.first_bot()
        self.default_ruleset = GTP_RULESET
        """The dialect's choice, where the bot makes none."""
        self.clocks = Clocks()
        self.last_search: Decision | None = None
        self.last_error: TurnwireError | None = None
        self.key: str | None = None
        self.on_taken_over: Callable[[], None] | None = None
        """Called if another connection resumes this session."""
        self._game: Game | None = None
        self._engine: Engine | None = None
        self._settings: dict[str, Value] = {}
        self._announced = False

    # The game.

    @property
    def game(self) -> Game:
        if self._game is None:
            self._game = new_game(self.bot.first_ruleset(self.default_ruleset))
        return self._game

    @game.setter
    def game(self, game: Game) -> None:
        """Go on with the same game in another state: the engine keeps what it has learnt."""
        self.bot.check_game(game)
        self._game = game

    def begin(self, game: Game) -> None:
        """Start a new game."""
        self.game = game
        self.clocks.reset(game.players)
        self.last_search = None
        self._announced = False

    def restart(self, position: str | None = None, **changes: Value) -> None:
        """Start a new game of the same ruleset."""
        self.begin(type(self.game)({**self.game.settings, **changes}, position))

    # The engine.

    async def engine(self) -> Engine:
        """Opened when first needed."""
        if self._engine is None:
            self._engine = await self.bot.open_engine()
            for name, value in self._settings.items():
                await self._engine.configure(name, value)
        return self._engine

    async def options(self) -> list[Option]:
        """The engine's options that this client may set."""
        options = (await self.engine()).options
        return [option for option in options if self.local or option.kind != "text"]

    async def set_option(self, name: str, raw: object) -> None:
        engine = await self.engine()
        option = find_option(engine.options, name)
        if option.kind == "text" and not self.local:
            message = f"only the operator may set {option.name}, since text may name a file"
            raise TurnwireError(Code.FORBIDDEN, message)
        value = option.read(raw)
        self.bot.check_option(option, value)
        await engine.configure(option.name, value)
        if option.kind != "button":
            self._settings[option.name] = value

    async def prepare(self, limit: Limit, player: str | None = None) -> Game:
        """The game as a search would see it. Raises whatever would refuse that search."""
        game = self.game.facing(player or self.game.turn)
        if game.over and not game.legal():
            raise TurnwireError(Code.GAME_OVER, "the game is over")
        engine = await self.engine()
        engine.require(game, limit)
        if not self._announced:
            await self._retrying(lambda: engine.new_game(game))
            self._announced = True
        return game

    async def think(self, limit: Limit, control: Control, player: str | None = None) -> Decision:
        """Choose a move without playing it. An endless search returns only once stopped."""
        game = await self.prepare(limit, player)
        engine = await self.engine()
        decision = await self._retrying(lambda: engine.think(game, self.bot.cap(limit), control))
        if limit.endless:
            stopped = asyncio.Event()
            with control.on_stop(stopped.set):
                await stopped.wait()
        self.last_search = decision
        return decision

    async def move(self, limit: Limit, control: Control, player: str | None = None) -> Decision:
        """Think on the session's clocks, and play the move unless it is `resign`."""
        player, started = player or self.game.turn, time.monotonic()
        decision = await self.think(self.on_clock(limit), control, player)
        if decision.move != RESIGN:
            self.game.play(decision.move, player)
        self.clocks.charge(player, time.monotonic() - started)
        return decision

    def on_clock(self, limit: Limit) -> Limit:
        return limit if limit.clocks else limit._replace(clocks=dict(self.clocks.now))

    async def solve(self, limit: Limit, control: Control) -> Solution:
        engine = await self.engine()
        solution = await engine.solve(self.game, self.bot.cap(limit), control)
        self.last_search = Decision(solution.moves[0] if solution.moves else "", solution.info)
        return solution

    async def perft(self, depth: int, control: Control) -> int:
        from turnwire.engine.search.pool import POOL
        from turnwire.engine.search.signal import Signal

        if not 0 <= depth <= MAX_PERFT:
            message = f"the depth must be from 0 to {MAX_PERFT}, not {shown(depth)}"
            raise TurnwireError(Code.BAD_ARGUMENT, message)
        game, seconds = self.game.copy(), self.bot.cap(Limit(depth=depth)).time
        signal = Signal(hard=inf if seconds is None else seconds)
        leaves = await POOL.search(
            lambda: game.perft(depth, signal), signal, control, background=True
        )
        if signal.stopped:
            raise TurnwireError(Code.STOPPED, "the count was stopped")
        if signal.expired():
            raise TurnwireError(Code.LIMIT, f"the count did not end within {seconds} seconds")
        return leaves

    @staticmethod
    async def _retrying(call: Callable[[], Awaitable[T]]) -> T:
        """A crashed engine restarts, and replays the game, when it is next called."""
        try:
            return await call()
        except TurnwireError as error:
            if error.code != Code.ENGINE_CRASH:
                raise
        return await call()

    # Its life.

    async def choose(self, bot: Bot) -> None:
        """Start afresh with another bot."""
        await self._close_engine()
        self.bot, self.clocks, self._game, self._settings = bot, Clocks(), None, {}
        self.last_search = None

    async def take_over(self, key: str) -> None:
        """Continue where the session of that key stands."""
        other = self.service.claim(key)
        if other is not self:
            if other.on_taken_over:
                other.on_taken_over()
            if self.key:
                self.service.claim(self.key)
            await self.choose(other.bot)
            self._game, self._settings = other.game, other._settings
            self.clocks, self.last_search, self.key = other.clocks, other.last_search, key
        self.service.keep(self)

    async def close(self) -> None:
        self.on_taken_over = None
        self.service.park(self)
        await self._close_engine()

    async def _close_engine(self) -> None:
        engine, self._engine, self._announced = self._engine, None, False
        if engine:
            await engine.close()
