"""The queues in which clients wait for everything but moves."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import TypeVar

from turnwire.server.hosting.fair_queue import FairQueue

T = TypeVar("T")

_REPLAYS_AT_ONCE = 3
"""This is below the number of a referee's processes, so that live games always find one free."""
_MOST_WAITING = 64
_ADDRESSES_KEPT = 4096
_GRACE_SECONDS = 1.0
"""How long a replay goes on after its client has left. Interrupting it may kill a referee's
process, and a live game would then have to wait for another process to start."""


class Queues:
    """Separate queues, so that quick work never waits behind slow work."""

    def __init__(self) -> None:
        self.commands = FairQueue("commands", share=0.25)
        """The queue for finding, joining and watching games."""
        self.lists = FairQueue("lists", share=0.15)
        """The queue for the lobby, and for whatever is read from the file."""
        self._replaying = asyncio.Semaphore(_REPLAYS_AT_ONCE)
        self._replays_of = lru_cache(_ADDRESSES_KEPT)(
            lambda address: FairQueue("replays", share=0.25, most_waiting=_MOST_WAITING)
        )

    async def replay(self, address: str, work: Callable[[], Awaitable[T]]) -> T:
        """Runs work on a game's file. Such work may be slow, so each address has its own queue."""

        async def limited() -> T:
            async with self._replaying:
                return await work()

        return await self._replays_of(address).run(address, limited, _GRACE_SECONDS)
