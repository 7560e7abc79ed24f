"""The base of the dialects whose programs may obey only one of a search's limits."""

import asyncio
from functools import cache
from math import inf
from typing import ClassVar

from turnwire.engine.players.foreign.base import Search
from turnwire.engine.players.foreign.uci.engine import UciEngine
from turnwire.engine.players.foreign.uci.search import UciReader
from turnwire.engine.search.time_manager import MOVES_LEFT, budget
from turnwire.protocol.values import Limit


class SupervisedEngine(UciEngine):
    """A program that is sent `stop` at a limit which it may not know of.

    UCCI's `go` takes one limit, and YaneuraOu ignores its clock once it is given any other.
    """

    takes_one_limit: ClassVar[bool] = False
    """Whether a time for the move, or nodes beside a depth, may need a `stop` as a clock does."""

    async def _await_search(self, search: Search, seconds: float | None) -> str:
        go, process = self._go, self._process
        if not (go and self._needs_watching(search, go.limit)):
            return await super()._await_search(search, seconds)

        @cache  # A second `stop` might reach the program when it is idle, and be answered.
        def stop() -> None:
            process.send("stop")

        if isinstance(search, UciReader) and go.limit.depth and (most := go.limit.nodes):
            search.on_nodes = lambda nodes: stop() if nodes >= most else None
        delay = _seconds_until_stop(go.limit, go.mover)
        timer = asyncio.get_running_loop().call_later(delay, stop) if delay < inf else None
        try:
            return await super()._await_search(search, seconds)
        finally:
            if timer:
                timer.cancel()

    def _needs_watching(self, search: Search, limit: Limit) -> bool:
        """Leaves a relayed search alone if the program is given all of its GUI's limits."""
        if self.takes_one_limit:
            return search.must_stop
        return isinstance(search, UciReader) and bool(limit.clocks)


def _seconds_until_stop(limit: Limit, mover: str) -> float:
    """Returns the time for the move, or infinity if the program has only its clock to mind."""
    if (limit.time, limit.nodes, limit.depth) == (None, None, None):
        return inf
    return budget(limit, mover, MOVES_LEFT, overhead=0)[0]
