"""Collects garbage without holding up the games.

With 4,000 connections, collecting the older generations takes 0.2 s or more. Python would do so
whenever enough objects had been made, as under a flood, although nearly all of ours are freed at
once. So an arena collects only when its memory has really grown, and preferably between games.
"""

import asyncio
import gc
import sys
from collections.abc import Callable

_YOUNGEST = 500
"""Python still collects the youngest generation, whenever it reaches this size."""
_NEVER = 2**30
_CHECK_SECONDS = 5.0
_GROWTH_WHEN_IDLE = 1.1
_GROWTH, _SPARE_BLOCKS = 2, 1_500_000
"""During play, the blocks in use must have doubled, and grown by about 100 MiB beyond that."""


async def collect_garbage(is_idle: Callable[[], bool]) -> None:
    """Runs until it is cancelled. `is_idle` says whether no clock is running."""
    gc.freeze()  # no collection need visit the modules
    gc.set_threshold(_YOUNGEST, _NEVER, _NEVER)
    least = sys.getallocatedblocks()
    while True:
        await asyncio.sleep(_CHECK_SECONDS)
        most = least * _GROWTH_WHEN_IDLE if is_idle() else least * _GROWTH + _SPARE_BLOCKS
        if sys.getallocatedblocks() > most:
            gc.collect()
            least = sys.getallocatedblocks()
