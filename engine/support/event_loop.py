"""The event loop that our processes run on."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from turnwire.engine.support.system import adopt_all_children, new_event_loop

T = TypeVar("T")


def run(main: Coroutine[Any, Any, T]) -> T:
    """Works like `asyncio.run`, on uvloop if that is installed."""
    adopt_all_children()
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        return runner.run(main)
