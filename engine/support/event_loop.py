"""The event loop that our processes run on."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


def run(main: Coroutine[Any, Any, T]) -> T:
    """Works like `asyncio.run`, on uvloop if that is installed."""
    try:
        from turnwire.engine.support.fast_loop import FastLoop
    except ImportError:
        return asyncio.run(main)
    with asyncio.Runner(loop_factory=FastLoop) as runner:
        return runner.run(main)
