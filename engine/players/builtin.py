"""The `builtin` engine, which runs each ruleset's own search on the search pool."""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any, TypeVar

from turnwire.engine.players import networks
from turnwire.engine.players.interface import Engine
from turnwire.engine.rules.asking import ask
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.replay import copied
from turnwire.engine.search.control import Control, ReportRelay
from turnwire.engine.search.pool import POOL
from turnwire.engine.search.searcher import FULL_SKILL, Job, Searcher
from turnwire.engine.search.time_manager import budget
from turnwire.engine.support.signal import Signal
from turnwire.protocol import VERSION
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.options import Option, find_option
from turnwire.protocol.values import Decision, Limit, Solution

T = TypeVar("T")

_URGENT_SECONDS = 1.0
"""A search by nodes or depth gets a timed move's priority only if its time is less than this."""


class BuiltinEngine(Engine):
    """Our own engine. It holds only its settings, since the search pool owns the big tables."""

    name = f"Turnwire {VERSION}"
    is_built_in = True
    options: tuple[Option, ...] = (
        Option("hash", "int", 0, "MiB for the search's tables; 0 suits the ruleset.", 0, 65536),
        Option("threads", "int", 1, "Threads for one search.", 1, 128),
        Option("skill", "int", FULL_SKILL, "Lower is weaker; a beginner beats 0.", 0, FULL_SKILL),
        Option("seed", "int", 0, "Varies the search's random choices.", 0, 2**31 - 1),
        Option("resign", "bool", True, "Whether it may resign a lost game."),
        Option("move-time", "int", 1000, "Milliseconds for a move with no limit.", 1, 86_400_000),
        Option("move-overhead", "int", 20, "Milliseconds lost on each move's way.", 0, 60_000),
        networks.OPTION,
    )

    def __init__(self) -> None:
        super().__init__()
        self._games = 0
        self._networks = networks.NetworkChoice()

    def searcher(self, game: Game) -> type[Searcher]:
        return game.searcher()

    async def configure(self, name: str, value: object) -> None:
        if find_option(self.options, name) is networks.OPTION:
            await self._networks.choose(str(networks.OPTION.read(value)))
        await super().configure(name, value)

    def require(self, game: Game, limit: Limit) -> None:
        self._networks.require(game, self.searcher(game))

    async def new_game(self, game: Game) -> None:
        self._games += 1
        await self._network(game)  # This loads it and the kernels before a clock runs.

    async def close(self) -> None:
        POOL.searchers.release(self)

    async def think(self, game: Game, limit: Limit, control: Control) -> Decision:
        searcher = self.searcher(game)
        if limit.endless:
            return await self._run(searcher.search, game, limit, _within(limit), control)
        if not limit.binds(game.turn):
            limit = limit._replace(time=self._value("move-time") / 1000)
        moves_left = await ask(game, searcher.moves_left, game)
        signal = Signal(*budget(limit, game.turn, moves_left, self._value("move-overhead") / 1000))
        counted = limit.nodes is not None or limit.depth is not None
        timed = game.turn in limit.clocks or signal.hard < (_URGENT_SECONDS if counted else inf)
        return await self._run(searcher.search, game, limit, signal, control, timed=timed)

    async def solve(self, game: Game, limit: Limit, control: Control) -> Solution:
        return await self._run(self.searcher(game).solve, game, limit, _within(limit), control)

    async def _run(
        self,
        method: Callable[[Searcher, Job], T],
        game: Game,
        limit: Limit,
        signal: Signal,
        control: Control,
        *,
        timed: bool = False,
    ) -> T:
        relay = ReportRelay(control) if control.listener else None
        job = Job(
            game,
            limit,
            signal,
            relay.send if relay else None,
            control.interval,
            threads=self._value("threads"),
            seed=self._value("seed"),
            skill=self._value("skill"),
            may_resign=self._value("resign") and not limit.endless,
            network=await self._network(game),
        )
        kind = self.searcher(game)
        megabytes = self._value("hash") or kind.megabytes
        memory = (self._games, game.ruleset)

        def work(own: Game, turn: Signal) -> T:
            try:
                with POOL.searchers.lend(kind, megabytes, self, memory) as searcher:
                    return method(searcher, job._replace(game=own, signal=turn))
            except MemoryError:
                raise TurnwireError(Code.LIMIT, f"no memory for {megabytes} MiB") from None

        try:
            if timed:
                return await POOL.search(partial(work, await copied(game), signal), signal, control)
            return await POOL.in_turns(work, game, signal, control, endless=limit.endless)
        finally:
            if relay:
                relay.open = False

    async def _network(self, game: Game) -> Any:
        strongest = self._value("skill") == FULL_SKILL
        return await self._networks.network(game, self.searcher(game), strongest=strongest)

    def _value(self, name: str) -> Any:
        return self.settings.get(name, _DEFAULTS[name])


def _within(limit: Limit) -> Signal:
    return Signal(hard=inf if limit.time is None else limit.time)


_DEFAULTS = {option.name: option.default for option in BuiltinEngine.options}
