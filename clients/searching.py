"""What `suite` and `annotate` share: engines that search given positions, several at once."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

from turnwire.clients.runners import RunnerConfig, WorkerContext
from turnwire.clients.tournament.plan import Player
from turnwire.clients.tournament.running.engine_pool import MIN_IDLE, CannotPlay, EnginePool
from turnwire.clients.tournament.running.entrant import Entrant, transcript_of
from turnwire.engine.contest.time_control import TimeControl
from turnwire.engine.players.checks import within
from turnwire.engine.players.interface import Engine
from turnwire.engine.rules.faults import RulesError
from turnwire.engine.rules.game import Game
from turnwire.engine.search.pool import POOL
from turnwire.engine.support.system import usable_cores
from turnwire.protocol.errors import Code, TurnwireError


class SearchFailure(Exception):
    """An engine has failed at one job. Its message names the player, and other jobs may go on."""

    def __init__(self, error: TurnwireError) -> None:
        super().__init__(error.message)
        self.code = error.code


class PositionWorker:
    """Keeps its engines running, and begins a new game for each job to clear their tables."""

    def __init__(self, players: Sequence[Player], timeout: float, context: WorkerContext) -> None:
        self._timeout = timeout
        self._entrants = [Entrant(player, timeout, context, "") for player in players]
        self._engines = EnginePool(max(MIN_IDLE, len(players) * context.concurrency))
        POOL.reserve(context.concurrency, len(players) * context.concurrency)

    async def close(self) -> None:
        await self._engines.close()

    @asynccontextmanager
    async def _lend(self, entrant: Entrant, game: Game, label: str) -> AsyncIterator[Engine]:
        """Yields an engine for a game. One that fails is replaced, and raises `SearchFailure`."""
        engine, is_sound = None, False
        try:
            engine = await self._engines.take(entrant)
            if transcript := transcript_of(engine):
                transcript.set_label(f"{label}: ")
            await self._prepare(engine, entrant.player, game)
            yield engine
            is_sound = True
        except CannotPlay as stop:
            raise stop.error from None
        except RulesError:
            raise
        except TurnwireError as error:
            raise SearchFailure(entrant.named(error)) from None
        finally:
            if engine:
                await (self._engines.put_back(entrant, engine) if is_sound else engine.close())

    async def _prepare(self, engine: Engine, player: Player, game: Game) -> None:
        await within(self._timeout, engine.new_game(game))


def searching_player(player: Player, move_time: float) -> Player:
    """Gives a player the default limit, and makes `builtin` move even in a lost position."""
    if player.control == TimeControl():
        player = replace(player, control=TimeControl(move_time=move_time))
    if player.spec.lower() == "builtin":
        player = replace(player, options={"resign": False, **player.options})
    return player


def runner_config(values: Mapping[str, Any], *, is_quick: bool) -> RunnerConfig:
    """Spreads the searches over processes only to pin them, or if the rules hold Python's lock."""
    concurrency, cores = values.get("concurrency", 1), values.get("cores", ())
    if cores and len(cores) < concurrency:
        raise TurnwireError(Code.BAD_ARGUMENT, "cores must name one at least for each search")
    spread = 0 if is_quick or concurrency == 1 else min(concurrency, len(usable_cores()))
    processes = concurrency if cores else spread
    return RunnerConfig(concurrency, processes=processes, cores=cores, log=values.get("log"))
