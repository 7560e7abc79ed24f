"""The arena's bots: its own, and those that have dialled in. It pairs them and drives them."""

import asyncio
import logging
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Sequence
from contextlib import AsyncExitStack, suppress
from functools import partial
from math import inf
from typing import Any

from turnwire.engine import Engine, Limit
from turnwire.engine.players.answers import within
from turnwire.engine.players.isolated import create_player
from turnwire.engine.players.spec import start_engine
from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.native.fields import Fields
from turnwire.server.arena.bots.pairing import BotPairing, PairableBot, opened, pair
from turnwire.server.arena.bots.seat import PATIENCE, QUIET_SECONDS, BotDisconnected, Seat, Wakeup
from turnwire.server.arena.games.live_game import LiveGame
from turnwire.server.arena.games.live_games import LiveGames, new_id
from turnwire.server.arena.games.stored_games import GameHeader
from turnwire.server.arena.lobby.seeks import Seek, Seeks
from turnwire.server.arena.members import Member
from turnwire.server.arena.plan import HousePlan, Ladder
from turnwire.server.session import fresh_game

_MOST_FAULTS = 3
"""In a row, after which a bot is taken off that ladder."""
_GATHERING_SECONDS = 0.02
"""So that two bots that end a game together are paired together."""

log = logging.getLogger(__name__)


class ConnectedBot(PairableBot, ABC):
    """A bot at the far end of a connection. It plays one game at a time."""

    engine: Engine

    def __init__(self, member: Member, games: float = inf) -> None:
        super().__init__(member)
        self.last_game = member.finished + games
        """How many its account will have finished when it leaves."""
        self.wakeup = Wakeup()
        self.lag = 0.0

    def notify(self, event: Fields) -> None:
        self.wakeup.notify(event)

    async def connected_engine(self) -> Engine:
        self.check()
        return self.engine

    @abstractmethod
    def dismiss(self, cause: str | None) -> None:
        """Close the connection. With a cause, the bot is told not to come back."""

    @abstractmethod
    def check(self) -> None:
        """Raise `BotDisconnected` if the connection has been lost."""

    @abstractmethod
    async def ping(self) -> None: ...

    @abstractmethod
    async def playable(self, ladders: Sequence[Ladder]) -> list[Ladder]: ...

    async def introduce(self, seat: Seat) -> None:
        """A game is about to begin, or to go on."""

    @abstractmethod
    async def report(self, seat: Seat) -> None:
        """The game has ended. Returns once the bot is ready for another."""


class HouseBot(PairableBot):
    """It has an engine only for as long as it has a game."""

    def __init__(
        self, member: Member, plan: HousePlan, ladders: list[Ladder], games: LiveGames
    ) -> None:
        super().__init__(member)
        self.plan, self.ladders, self._games = plan, ladders, games

    @staticmethod
    async def playable(plan: HousePlan, ladders: Sequence[Ladder]) -> list[Ladder]:
        found = []
        async with await _start(plan) as engine:
            for ladder in filter(lambda one: one.timing.is_live, ladders):
                game = await fresh_game(ladder.ruleset)
                with suppress(TurnwireError):
                    await engine.ensure(game, Limit())
                    found.append(ladder)
        return found

    def notify(self, event: Fields) -> None:
        if event["event"] == "began":
            self._games.spawn(self._play(self._games.live[event["id"]]))

    def dismiss(self, cause: str) -> None:
        """It stays."""

    async def _play(self, game: LiveGame) -> None:
        async def start() -> Engine:
            engine = await engines.enter_async_context(await _start(self.plan))
            if any(option.name == "seed" for option in engine.options):
                seed = self.plan.settings.get("seed", random.getrandbits(30))
                await engine.configure("seed", seed)
            return engine

        colour = game.header.colour_of(self.member.key)
        assert colour
        async with AsyncExitStack() as engines:
            await Seat(game, colour, self.plan.move_time).drive(lambda: within(PATIENCE, start()))


async def _start(plan: HousePlan) -> Engine:
    return await start_engine(create_player(plan.spec), plan.settings)


class Matchmaker:
    def __init__(self, games: LiveGames, seeks: Seeks) -> None:
        self.house: list[HouseBot] = []
        self.entrants: dict[Member, ConnectedBot] = {}
        self._games, self._seeks = games, seeks
        self._waiting: dict[ConnectedBot, None] = {}
        self._pairing: asyncio.TimerHandle | None = None
        self._promised: list[Member] = []
        self._dice = random.Random()

    @property
    def house_seats(self) -> int:
        taken = sum(len(b.member.games) + self._promised.count(b.member) for b in self.house)
        return self._games.plan.limits.house_games - taken

    def find(self, member: Member) -> PairableBot | None:
        return self.entrants.get(member) or next(
            (b for b in self.house if b.member is member), None
        )

    async def serve(
        self, entrant: ConnectedBot, ladders: Sequence[Ladder], on_ready: Callable[[], None]
    ) -> None:
        """Drive a bot until it has played its games, or its connection is lost."""
        member = entrant.member
        if earlier := self.entrants.get(member):
            earlier.dismiss("another connection has entered under this name")
        self.entrants[member] = entrant
        try:
            entrant.ladders = await entrant.playable(ladders)
            on_ready()
            entrant.dismiss(await self._play_games(entrant))
        except (BotDisconnected, TurnwireError) as error:
            log.info("a bot has gone", extra={"bot": member.name, "cause": str(error)[:500]})
        finally:
            entrant.dismiss(None)
            self._waiting.pop(entrant, None)
            if self.entrants.get(member) is entrant:
                del self.entrants[member]

    def challenge(self, seek: Seek, bot: Member) -> None:
        """Have a bot take it up, or decline it with the cause."""
        self._promise(self._answer(seek, bot), bot)

    def pair_soon(self) -> None:
        if self._waiting and not self._pairing:
            self._pairing = asyncio.get_running_loop().call_later(_GATHERING_SECONDS, self._pair)

    async def _play_games(self, entrant: ConnectedBot) -> str | None:
        """Returns why it cannot stay, unless it has played all that it came for."""
        faults, cause = 0, "your engine plays none of this arena's ladders"
        while game := await self._next_game(entrant):
            colour = game.header.colour_of(entrant.member.key)
            assert colour
            seat = Seat(game, colour, None, entrant.check, entrant.ping)
            await entrant.introduce(seat)
            seat.lag = entrant.lag
            failure = await seat.drive(entrant.connected_engine)
            faults = faults + 1 if failure and failure.culprit else 0
            if failure and faults >= _MOST_FAULTS:
                cause = f"your engine failed {_MOST_FAULTS} times running: {failure.cause}"
                faults = 0
                entrant.ladders = [x for x in entrant.ladders if x.name != game.header.ladder]
            await entrant.report(seat)
        return cause if entrant.member.finished < entrant.last_game else None

    async def _next_game(self, entrant: ConnectedBot) -> LiveGame | None:
        """One that it has already, or a challenge, or else whatever pairing gives it."""
        member = entrant.member
        while not member.games:
            entrant.check()
            if member.finished >= entrant.last_game or not entrant.ladders:
                return None
            if member not in self._promised:
                self._find_game(entrant)
            await entrant.wakeup.wait(entrant.ping)
        return self._games.of(member)[0]

    def _find_game(self, entrant: ConnectedBot) -> None:
        member = entrant.member
        if seek := next((seek for seek in self._seeks.open.values() if seek.to is member), None):
            self._waiting.pop(entrant, None)
            self.challenge(seek, member)
        else:
            self._waiting[entrant] = None
            self.pair_soon()

    def _pair(self) -> None:
        self._pairing, games = None, self._games
        if games.store.trouble or len(games.live) >= games.plan.limits.all_games:
            return
        waiting = [e for e in self._waiting if self.entrants.get(e.member) is e]
        for pairing in pair(waiting, self.house, self.house_seats, self._dice):
            bots = pairing.first, pairing.second
            self._waiting = {entrant: None for entrant in self._waiting if entrant not in bots}
            self._promise(self._begin(pairing), *(bot.member for bot in bots))

    def _promise(self, beginning: Coroutine[Any, Any, None], *members: Member) -> None:
        """Keep bots for a game while it is set up and stored."""

        def release(_: object) -> None:
            for member in members:
                self._promised.remove(member)
                member.notify({"event": "free"})

        self._promised += members
        self._games.spawn(beginning).add_done_callback(release)

    async def _answer(self, seek: Seek, member: Member) -> None:
        try:
            await self._seeks.accept(self._seeks.find(seek.header.id), member)
        except TurnwireError as error:
            if seek.header.id in self._seeks.open:
                self._seeks.cancel(seek, error.message)

    async def _begin(self, pairing: BotPairing) -> None:
        ladder = pairing.ladder
        try:
            game = await run_in_thread(
                partial(opened, ladder, self._dice), f"ruleset {ladder.ruleset}"
            )
        except Exception:
            log.exception("the rules failed", extra={"ladder": ladder.name})
            await asyncio.sleep(QUIET_SECONDS)
            return
        header = GameHeader(new_id(), ladder.ruleset, ladder.name, True, ladder.timing, {}, {})
        seats = dict(zip(game.players, (pairing.first.member, pairing.second.member), strict=True))
        await self._games.begin(header, game, seats)
