"""The queues in which clients wait for whatever is not a move."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import TypeVar

from turnwire.server.hosting.fair_queue import FairQueue

T = TypeVar("T")

_REPLAYS_AT_ONCE = 3
"""Fewer than the copies of a program that keeps rules, so that live games always find one free."""
_MOST_WAITING = 64
_ADDRESSES_KEPT = 4096
_GRACE_SECONDS = 1.0
"""How long a replay goes on after its client has left. To interrupt it may kill a program that
keeps the rules, and a live game would then have to wait for another to start."""


class Queues:
    """They are separate so that nothing quick waits behind something slow."""

    def __init__(self) -> None:
        self.commands = FairQueue("commands", share=0.25)
        """For finding, joining and watching games."""
        self.lists = FairQueue("lists", share=0.15)
        """For the lobby, and for what is read from the file."""
        self._replaying = asyncio.Semaphore(_REPLAYS_AT_ONCE)
        self._replays_of = lru_cache(_ADDRESSES_KEPT)(
            lambda address: FairQueue("replays", share=0.25, most_waiting=_MOST_WAITING)
        )

    async def replay(self, address: str, work: Callable[[], Awaitable[T]]) -> T:
        """Read or write a game's file. That may take long, so each address has its own queue."""

        async def in_its_place() -> T:
            async with self._replaying:
                return await work()

        return await self._replays_of(address).run(address, in_its_place, _GRACE_SECONDS)
