"""Collects garbage without holding up the games.

With 4,000 connections, a full collection takes 0.2 s or more. So during play only the objects of
the last moment are collected. Anything older must be freed by its count of references, which is
why connections and games break their cycles when they end. On a busy arena even those collections
are dear, so while they find nothing, most of them are skipped.

A full collection is left for when no clock is running. It happens during play only as a last
resort, once far more memory is in use than the connections and the games explain.
"""

import asyncio
import gc
import sys
from collections.abc import Callable
from time import monotonic, thread_time

_YOUNGEST = 25_000
"""Python also collects the youngest objects whenever there are this many more of them."""
_NEVER = 2**30
_YOUNG_SECONDS = 0.1
_ROUNDS_PER_CHECK = 50
_SHARE_IN_VAIN = 0.01
"""The part of the time that may go to collections which find nothing."""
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
    gc.freeze()
    gc.set_threshold(_YOUNGEST, _NEVER, _NEVER)
    least = unexplained = sys.getallocatedblocks()
    resume_at = 0.0
    while True:
        for _ in range(_ROUNDS_PER_CHECK):
            await asyncio.sleep(_YOUNG_SECONDS)
            if monotonic() >= resume_at:
                began = thread_time()
                if not gc.collect(1):
                    resume_at = monotonic() + (thread_time() - began) / _SHARE_IN_VAIN
            gc.freeze()  # This makes the young objects old, without visiting them.
        most = least * _GROWTH_WHEN_IDLE if is_idle() else unexplained + explained() + _SPARE_BLOCKS
        if sys.getallocatedblocks() > most:
            gc.unfreeze()
            gc.collect()
            least = sys.getallocatedblocks()
            unexplained = max(unexplained, least - explained())
