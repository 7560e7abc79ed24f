"""The house bots, which the arena itself runs."""

import asyncio
import random
from contextlib import AsyncExitStack, suppress

from turnwire.engine import Engine, Limit
from turnwire.engine.players.checks import within
from turnwire.engine.players.confined import create_confined
from turnwire.engine.players.isolated import create_player
from turnwire.engine.players.spec import start_engine
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.native.fields import Fields
from turnwire.server.arena.bots.pairing import PairableBot
from turnwire.server.arena.bots.seat import BOT_TIMEOUT, Seat
from turnwire.server.arena.games.live_game import LiveGame
from turnwire.server.arena.games.live_games import LiveGames
from turnwire.server.arena.members import Member, Subscriber
from turnwire.server.arena.plan import ArenaPlan, HousePlan, Ladder
from turnwire.server.session import fresh_game

_TRIED_AT_ONCE = 16


class HouseBot(PairableBot, Subscriber):
    """A bot that starts an engine for each of its games, and ends it with the game."""

    def __init__(
        self, member: Member, plan: HousePlan, ladders: list[Ladder], games: LiveGames
    ) -> None:
        super().__init__(member)
        self.plan, self.ladders, self._games = plan, ladders, games

    def notify(self, event: Fields) -> None:
        if event["event"] == "began":
            self._games.spawn(self._play(self._games.live[event["id"]]))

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
            seat = Seat(game, colour, self.plan.move_time)
            await seat.drive(lambda: within(BOT_TIMEOUT, start()))


async def try_house(arena: ArenaPlan) -> list[list[Ladder]]:
    """Starts each house bot once, and returns the live ladders that each can play.

    Several are tried at once, but no more than may play at once. The first one's error is raised.
    """
    room = asyncio.Semaphore(min(arena.limits.house_games, _TRIED_AT_ONCE))

    async def playable(plan: HousePlan) -> list[Ladder]:
        found = []
        async with room, await _start(plan) as engine:
            for ladder in filter(lambda one: one.timing.is_live, arena.ladders):
                game = await fresh_game(ladder.ruleset)
                with suppress(TurnwireError):
                    await engine.ensure(game, Limit())
                    found.append(ladder)
        return found

    trials = [asyncio.create_task(playable(plan)) for plan in arena.house]
    try:
        return [await trial for trial in trials]
    finally:
        for trial in trials:
            trial.cancel()
        await asyncio.gather(*trials, return_exceptions=True)


async def _start(plan: HousePlan) -> Engine:
    sandbox = plan.sandbox_for(spec := plan.spec)
    engine = create_confined(spec, sandbox, plan.settings) if sandbox else create_player(spec)
    return await start_engine(engine, plan.settings)
