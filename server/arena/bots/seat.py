"""A bot's seat at a live game, which is the arena's `Driver`."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic

from turnwire.engine import Game, Info, Limit
from turnwire.engine.driver.blame import Failure, GameInterrupted, Stalled
from turnwire.engine.driver.driver import Change, Driver, Starter
from turnwire.engine.rules.asking import ask
from turnwire.engine.rules.faults import blaming_the_rules
from turnwire.engine.rules.ruleset import set_up_like
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.native.fields import Fields
from turnwire.server.arena.games.live_game import LiveGame
from turnwire.server.arena.members import Subscriber

QUIET_SECONDS = 20.0
"""How long a bot is left in silence, before it is asked whether it is still there."""
BOT_TIMEOUT = 300.0
"""The longest wait for a bot that no clock bounds, such as for its start."""
_UNTIMED_MOVE = 10.0
"""The seconds for a move in a game that has no clock, or a clock of days."""

log = logging.getLogger(__name__)


class BotDisconnected(GameInterrupted):
    """The bot's connection was lost. Its game waits for it, with its clock running."""


class Wakeup(Subscriber):
    """Wakes a task at each event."""

    def __init__(self) -> None:
        self._notified = asyncio.Event()

    def notify(self, event: Fields) -> None:
        self._notified.set()

    async def wait(self, if_quiet: Callable[[], Awaitable[None]] | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(QUIET_SECONDS):
                await self._notified.wait()
        if if_quiet and not self._notified.is_set():
            await if_quiet()
        self._notified.clear()


class Seat(Driver, Wakeup):
    """Drives the bot that plays one side. The live game itself runs the clocks."""

    def __init__(
        self,
        game: LiveGame,
        colour: str,
        move_time: float | None = None,
        require_bot: Callable[[], None] = lambda: None,
        if_quiet: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        """`require_bot` raises `BotDisconnected` if the bot's connection is gone."""
        Driver.__init__(self, BOT_TIMEOUT)
        Wakeup.__init__(self)
        self.game, self.contest, self.colour = game, game.contest, colour
        self.lag = 0.0
        """The time that a move is estimated to spend on the network."""
        self._move_time = move_time or (None if game.header.timing.is_live else _UNTIMED_MOVE)
        self._require_bot, self._if_quiet = require_bot, if_quiet
        self._ply = 0  # the number of the move that the bot was last asked for

    async def drive(self, starter: Starter) -> Failure | None:
        """Plays to the end, and returns any failure. It may raise `BotDisconnected`."""
        game = self.game
        game.watchers[self] = None
        try:
            while True:
                with suppress(Stalled):  # the game gives the time back, and the bot is asked again
                    await self.run({self.colour: starter})
                    break
        finally:
            del game.watchers[self]
        if failure := self.failure:
            who = {"game": game.header.id, "bot": game.seats[self.colour].name}
            what = "a bot failed" if failure.culprit else "the rules failed"
            log.warning(what, extra=who | {"cause": failure.cause[:500]})
        return failure

    def notify(self, event: Fields) -> None:
        super().notify(event)
        if self.game.is_over:
            self.control.stop()

    async def _starting_game(self) -> Game:
        game = self.contest.game
        with blaming_the_rules():
            return await ask(game, set_up_like, game, game.start)

    async def _next_turn(self) -> str | None:
        game = self.game
        game.note_ready(self.colour)
        while not (game.is_over or game.awaits(self.colour)):
            await self.wait(self._if_quiet)
        self._ply = len(game.plies) + 1
        return None if game.is_over else self.colour

    def _limit(self, colour: str) -> Limit:
        clocks = self.contest.clocks_at(monotonic()) if self.game.header.timing.is_live else {}
        return Limit(self._move_time, clocks=clocks)

    async def _make_move(self, colour: str, move: str, info: Info) -> None:
        await self._change(lambda c, now: c.play(colour, move, now, ply=self._ply, lag=self.lag))

    async def _change(self, change: Change) -> None:
        with suppress(TurnwireError):  # the game has ended, or has moved on
            await self.game.act(change)

    async def _void(self) -> None:
        await self.game.void()

    def _require_players(self) -> None:
        self._require_bot()
