"""One client's game and engine. Every dialect is a translation onto this."""

import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from math import inf
from typing import TYPE_CHECKING, Any, TypeVar

from turnwire.engine import Control, Engine, Game, new_game
from turnwire.engine.players.interface import Identity, RelayedCommand
from turnwire.engine.rules.asking import RULES_SECONDS, ask, is_stuck, needs_replay
from turnwire.engine.rules.registry import GTP_RULESET
from turnwire.engine.rules.replay import play_plies
from turnwire.engine.rules.ruleset import set_up_like
from turnwire.engine.search.budget import spent
from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option, Value, find_option
from turnwire.protocol.values import RESIGN, Decision, Limit, Solution
from turnwire.server.arena_hooks import Account, ArenaCommands
from turnwire.server.clocks import SessionClocks
from turnwire.server.permissions import WITHHELD, may_send, open_form
from turnwire.server.resumable import PackedGame
from turnwire.server.service import PROGRAMS, Bot, Service

if TYPE_CHECKING:
    from turnwire.engine.contest.contest import Contest
    from turnwire.engine.records.record import Record

T = TypeVar("T")

MAX_PERFT = 32

_TELLING = {Code.ENGINE_CRASH, Code.NOT_FOUND, Code.BAD_FILE, Code.UNAUTHORIZED}
"""The failures of an engine whose messages may quote its command, its files or its stderr."""

log = logging.getLogger(__name__)


async def fresh_game(ruleset: str) -> Game:
    """`new_game`, off the loop: it may import a plug-in, and run its rules."""
    return await run_in_thread(
        lambda: new_game(ruleset), f"ruleset {shown(ruleset)}", RULES_SECONDS
    )


class Session:
    """Used for one command at a time. A method that fails changes nothing."""

    def __init__(self, service: Service, *, local: bool = False) -> None:
        self.service = service
        self.local = local
        """Whether the client is the operator, on stdin, and so may name files."""
        self.authorized = not service.token
        self.token: bytes | None = None
        """The digest of what it was admitted by."""
        self.address = ""
        """Whose share of the kept games it counts against."""
        self.bot = service.first_bot()
        self.default_ruleset = GTP_RULESET
        """The dialect's choice, where the bot makes none."""
        self.clocks = SessionClocks()
        self.contest: Contest | None = None
        self.loaded: Record | None = None
        """The record that the game came from."""
        self.last_search: Decision | None = None
        self.last_error: TurnwireError | None = None
        self.key: str | None = None
        self.on_taken_over: Callable[[], None] | None = None
        """Called if another connection resumes this session."""
        self.connection: Any = None
        """Its `Connection`, which is built above it, for as long as that is open."""
        self.arena_session: ArenaCommands | None = None
        self.accounts: set[Account] = set()
        """All that it has been logged in as. Logging out takes none away."""
        self._game: Game | None = None
        self._packed: PackedGame | None = None
        self._engine: Engine | None = None
        self._settings: dict[str, Value] = {}
        self._announced = False

    # The game.

    @property
    def game(self) -> Game:
        """On the loop, be `ready` first, and `ask` it whatever its rules must answer."""
        if self._game is None:
            self._game = self._packed.unpack() if self._packed else new_game(self._first_ruleset)
        return self._game

    @game.setter
    def game(self, game: Game) -> None:
        """Go on with the same game in another state: the engine keeps what it has learnt."""
        self.bot.check_game(game)
        self._game, self._packed = game, None

    @property
    def is_ready(self) -> bool:
        """Whether `game` is at hand, or as good as."""
        if self._game is None:
            return not self._packed and self._first_ruleset == self.default_ruleset
        return not needs_replay(self._game)

    @property
    def is_quick(self) -> bool:
        """Whether its rules may be called on the loop, as things stand."""
        game = self._game
        if game is None:
            return self.is_ready
        return game.quick is True and not needs_replay(game)

    async def ready(self) -> Game:
        """The game: set up, or played again if it was packed or spoilt, while others are served."""
        if self.is_ready:
            return self.game
        self._pack()
        if packed := self._packed:
            game = await run_in_thread(packed.first_position, f"ruleset {packed.ruleset.name}")
            await play_plies(game, packed.plies())
        else:
            game = await fresh_game(self._first_ruleset)
        self._game, self._packed = game, None
        return game

    @property
    def _first_ruleset(self) -> str:
        return self.bot.first_ruleset(self.default_ruleset)

    def _pack(self) -> None:
        if self._game is not None:
            self._packed = PackedGame.of(self._game)
            self._drop_game()

    def _drop_game(self) -> None:
        if self._game is not None:
            Game.close(self._game)
        self._game = self.contest = self.loaded = None

    def begin(self, game: Game) -> None:
        """Start a new game."""
        self.game = game
        self.clocks.reset(game.players)
        self.last_search = self.loaded = None
        self._announced = False

    def restart(self, position: str | None = None, **changes: Value) -> None:
        """Start a new game of the same ruleset. It runs the rules."""
        self.begin(set_up_like(self.game, position, changes))

    # The engine.

    async def engine(self) -> Engine:
        """Opened when first needed."""
        if self._engine is None:
            try:
                with self._discreetly():
                    self._engine = await self.bot.open_engine()
                    for name, value in self._settings.items():
                        await self._engine.configure(name, value)
            except BaseException:
                await self._close_engine()
                raise
        return self._engine

    async def options(self) -> list[Option]:
        """The engine's options that this client may set."""
        return list(filter(None, map(self._offered, (await self.engine()).options)))

    async def set_option(self, name: str, raw: object) -> None:
        engine = await self.engine()
        declared = find_option(engine.options, name)
        option = self._offered(declared)
        if option is None:
            raise TurnwireError(Code.FORBIDDEN, f"only the operator may set {declared.name}")
        value = option.read(raw)
        await self._ask(lambda: engine.configure(option.name, value))
        if option.kind != "button":
            self._settings[option.name] = value

    def _offered(self, option: Option) -> Option | None:
        if self.local or (self.bot.allows(option.name) and option.name.lower() not in WITHHELD):
            return option
        return open_form(option, of_program=self.bot.scheme in PROGRAMS)

    @property
    def has_engine(self) -> bool:
        return self._engine is not None

    @property
    def identity(self) -> Identity | None:
        """A wrapped engine's, once it is open."""
        return self._engine.identity if self._engine else None

    def extensions(self) -> list[str]:
        """The commands of an open GTP program that this client may send."""
        listed = self.identity.extras if self.identity and self.bot.scheme == "gtp" else ()
        return [n for n in listed if may_send(n, trusted=self.local or self.bot.allows(n))]

    async def prepare(self, limit: Limit, player: str | None = None) -> Game:
        """The game as a search would see it. Raises whatever would refuse that search.

        An engine that cannot be given a bound does its best without: only a match must be exact.
        """
        self._require_no_rated_game()
        game = await self.ready()
        game = await ask(game, game.facing, player or game.turn)
        if await is_stuck(game):
            raise TurnwireError(Code.GAME_OVER, "the game is over")
        engine = await self.engine()
        with self._discreetly():
            engine.require(game, Limit(endless=limit.endless, only=limit.only))
        await self._announce(engine, game)
        return game

    def _require_no_rated_game(self) -> None:
        """Any position of any ruleset is refused, since one ruleset can stand in for another."""
        for account in self.accounts:
            if account.rated_games:
                message = f"the engine is closed to {account.name} while they play a rated game"
                raise TurnwireError(Code.FORBIDDEN, message)

    async def _announce(self, engine: Engine, game: Game) -> None:
        if not self._announced:
            await self._ask(lambda: engine.new_game(game))
            self._announced = True

    async def relay(self, order: RelayedCommand, limit: Limit, control: Control) -> str:
        """A wrapped program's own answer to a command. Whether it may be sent is for the caller."""
        self._require_no_rated_game()
        game, engine, bounds = await self.ready(), await self.engine(), self.bot.cap(limit)
        await self._announce(engine, game)
        answer = await self._ask(
            lambda: engine.relay(order, game, bounds, control),
            lambda lost: engine.relay(order, game, spent(bounds, game.turn, lost), control),
        )
        if limit.endless and not control.stopped:
            await control.until_stopped()
        return answer

    async def think(self, limit: Limit, control: Control, player: str | None = None) -> Decision:
        """Choose a move without playing it. An endless search returns only once stopped."""
        game = await self.prepare(limit, player)
        engine, bounds = await self.engine(), self.bot.cap(limit)
        decision = await self._ask(
            lambda: engine.think(game, bounds, control),
            lambda lost: engine.think(game, spent(bounds, game.turn, lost), control),
        )
        if limit.endless:
            await control.until_stopped()
        self.last_search = decision
        return decision

    async def move(self, limit: Limit, control: Control, player: str | None = None) -> Decision:
        """Think on the session's clocks, and play the move unless it is `resign`."""
        player, started = player or self.game.turn, time.monotonic()
        decision = await self.think(self.on_clock(limit), control, player)
        if decision.move != RESIGN:
            await ask(self.game, self.game.play, decision.move, player)
        self.clocks.charge(player, time.monotonic() - started)
        return decision

    def on_clock(self, limit: Limit) -> Limit:
        return limit if limit.clocks else self.clocks.bounding(limit)

    async def solve(self, limit: Limit, control: Control) -> Solution:
        self._require_no_rated_game()
        engine = await self.engine()
        solution = await self._ask(lambda: engine.solve(self.game, self.bot.cap(limit), control))
        self.last_search = Decision(solution.moves[0] if solution.moves else "", solution.info)
        return solution

    async def perft(self, depth: int, control: Control, move: str | None = None) -> int:
        """The leaves `depth` plies below the position, or below one of its moves."""
        from turnwire.engine.search.pool import POOL
        from turnwire.engine.support.signal import Signal

        def count(game: Game, turn: Signal) -> int:
            if move:
                game.play(move)
            return game.perft(depth, turn)

        if not 0 <= depth <= MAX_PERFT:
            message = f"the depth must be from 0 to {MAX_PERFT}, not {shown(depth)}"
            raise TurnwireError(Code.BAD_ARGUMENT, message)
        seconds = self.bot.cap(Limit(depth=depth)).time
        signal = Signal(hard=inf if seconds is None else seconds)
        leaves = await POOL.in_turns(count, self.game, signal, control)
        if signal.stopped:
            raise TurnwireError(Code.STOPPED, "the count was stopped")
        if signal.expired():
            raise TurnwireError(Code.LIMIT, f"the count did not end within {seconds} seconds")
        return leaves

    async def _ask(
        self, call: Callable[[], Awaitable[T]], retry: Callable[[float], Awaitable[T]] | None = None
    ) -> T:
        """Ask again after a crash, which restarts the engine. `retry` is told the seconds lost."""
        began = time.monotonic()
        with self._discreetly():
            try:
                return await call()
            except TurnwireError as error:
                if error.code != Code.ENGINE_CRASH:
                    raise
            return await (retry(time.monotonic() - began) if retry else call())

    @contextmanager
    def _discreetly(self) -> Iterator[None]:
        """The cause of an engine's failure is for the operator alone."""
        try:
            yield
        except TurnwireError as error:
            is_late = error.code == Code.ENGINE_TIMEOUT
            if self.local or not (is_late or error.code in _TELLING):
                raise
            log.warning(
                "a client's engine failed", extra={"bot": self.bot.name, "cause": str(error)}
            )
            how = "missed a deadline" if is_late else "has died or cannot be reached"
            message = f"the engine of bot {self.bot.name} {how}; the server's log says why"
            raise TurnwireError(error.code if is_late else Code.ENGINE_CRASH, message) from None

    # Its life.

    async def choose(self, bot: Bot) -> None:
        """Start afresh with another bot."""
        self._drop_game()
        self.bot, self.clocks, self._packed, self._settings = bot, SessionClocks(), None, {}
        self.last_search = None
        await self._close_engine()

    async def take_over(self, key: str) -> None:
        """Continue where the session of that key stands. It is kept throughout."""
        other: Session = self.service.resumable.claim(key)
        if other is self:
            self.service.resumable.keep(self)
            return
        if other.on_taken_over:
            other.on_taken_over()
        if self.key:
            self.service.resumable.claim(self.key)
        self._drop_game()
        self.bot, self._settings = other.bot, other._settings
        self._packed = other._packed if other._game is None else PackedGame.of(other._game)
        self.clocks, self.last_search, self.key = other.clocks, other.last_search, key
        self.accounts |= other.accounts
        self.service.resumable.keep(self)
        await self._close_engine()

    async def close(self) -> None:
        if self.arena_session:
            self.arena_session.close()
        self.on_taken_over = self.connection = self.arena_session = None
        self.last_error = None  # whose traceback may hold a game
        (self._pack if self.key else self._drop_game)()
        self.service.resumable.park(self, self._packed.size if self._packed else 0)
        await self._close_engine()

    async def _close_engine(self) -> None:
        engine, self._engine, self._announced = self._engine, None, False
        if engine:
            await engine.close()
