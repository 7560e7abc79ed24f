"""A bot as a host offers it: within limits, and on a pool where its engine is a program."""

from collections.abc import Mapping
from math import inf
from typing import Any, NamedTuple

from turnwire.engine import Control, Engine, Limit
from turnwire.engine.players.spec import create_engine, start_engine
from turnwire.protocol.options import Settings
from turnwire.server.hosting.bounded import BoundedEngine
from turnwire.server.hosting.limits import BotLimits, stated
from turnwire.server.hosting.pooled import PooledEngine
from turnwire.server.hosting.processes import Claim, ProcessPool, Rank
from turnwire.server.service import Bot


class BotPlan(NamedTuple):
    """All that the operator says of a bot. A reload keeps a bot whose plan is unchanged."""

    name: str
    spec: str = "builtin"
    ruleset: str | None = None
    rulesets: tuple[str, ...] = ()
    settings: Mapping[str, object] = {}
    about: str = ""
    limits: BotLimits = BotLimits()
    allowed: tuple[str, ...] = ()


class HostedBot(Bot):
    def __init__(self, plan: BotPlan, closing: Control | None = None) -> None:
        """To stop `closing` is to stop its searches for good."""
        super().__init__(plan.spec, plan.ruleset, plan.settings, plan.name)
        self.plan = plan
        self.rulesets, self.about, self.limits = plan.rulesets, plan.about, plan.limits
        self.allowed = plan.allowed
        self.pool = ProcessPool(plan.name, self._start_engine, plan.limits.processes)
        """Stays empty unless the engine is a program."""
        self._closing = closing or Control()
        self._model: tuple[Engine, Settings] | None = None

    async def prepare(self) -> None:
        """Raise now whatever would keep the engine from starting."""
        if self.is_program:
            async with self.pool.lend(Claim(self, Rank.BOUNDED, None)) as worker:
                self._model = worker.engine, dict(worker.engine.settings)
        await (await self.open_engine()).close()

    async def open_engine(self) -> Engine:
        inner = PooledEngine(self.pool, *self._model) if self._model else await self._start_engine()
        engine = BoundedEngine(inner, self.name, self.limits, self._closing)
        try:
            await engine.open()
        except BaseException:
            await engine.close()
            raise
        return engine

    def first_ruleset(self, preferred: str) -> str:
        allowed = not self.rulesets or preferred in self.rulesets
        return self.ruleset or (preferred if allowed else self.rulesets[0])

    def describe(self) -> dict[str, Any]:
        return super().describe() | stated(self.limits)

    def cap(self, limit: Limit) -> Limit:
        """Only a stated time or depth gets a time: to an engine, one means that it may use it all.

        Any other search is stopped at the limit by `BoundedEngine`.
        """
        longest = self.limits.search_time
        if longest == inf or (limit.time is None and limit.depth is None):
            return limit
        return limit._replace(time=longest if limit.time is None else min(limit.time, longest))

    async def _start_engine(self) -> Engine:
        return await start_engine(create_engine(self.spec), self.settings)
