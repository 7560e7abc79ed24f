"""Collects garbage without holding up the games.

With 4,000 connections, a full collection takes 0.2 s or more. So during play only the objects of
the last moment are collected. Anything older must be freed by its count of references, which is
why connections and games break their cycles when they end.

A full collection is left for when no clock is running. It happens during play only as a last
resort, once far more memory is in use than the connections and the games explain.
"""

import asyncio
import gc
import sys
from collections.abc import Callable

_YOUNGEST = 5000
"""Python also collects the youngest objects whenever there are this many more of them."""
_NEVER = 2**30
_YOUNG_SECONDS = 0.1
_ROUNDS_PER_CHECK = 50
_GROWTH_WHEN_IDLE = 1.1
_SPARE_BLOCKS = 1_500_000
"""About 100 MiB."""


def blocks_for(connections: int, games: int, plies: int) -> int:
    """Returns somewhat more blocks of memory than these have been measured to take."""
    return 300 * connections + 200 * games + 8 * plies


async def collect_garbage(is_idle: Callable[[], bool], explained: Callable[[], int]) -> None:
    """Runs until it is cancelled.

    `is_idle` says whether no clock is running, and `explained` gives the `blocks_for` the arena.
    """
    gc.freeze()  # no collection need visit the modules
    gc.set_threshold(_YOUNGEST, _NEVER, _NEVER)
    least = unexplained = sys.getallocatedblocks()
    while True:
        for _ in range(_ROUNDS_PER_CHECK):
            await asyncio.sleep(_YOUNG_SECONDS)
            gc.collect(1)
        most = least * _GROWTH_WHEN_IDLE if is_idle() else unexplained + explained() + _SPARE_BLOCKS
        if sys.getallocatedblocks() > most:
            gc.collect()
            least = sys.getallocatedblocks()
            unexplained = max(unexplained, least - explained())
