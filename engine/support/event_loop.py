"""The event loop that our processes run on."""

import asyncio
import gc
from collections.abc import Coroutine
from typing import Any, TypeVar

from turnwire.engine.support.system import adopt_all_children, new_event_loop

T = TypeVar("T")

_NEW_OBJECTS = 10_000


def collect_seldom() -> None:
    """Spares a process that plays games most collections, since a game is freed as it ends."""
    gc.freeze()  # Its modules are loaded by now, and no collection need visit them.
    gc.set_threshold(_NEW_OBJECTS)


def run(main: Coroutine[Any, Any, T]) -> T:
    """Works like `asyncio.run`, on uvloop if that is installed."""
    adopt_all_children()
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        return runner.run(main)
