"""Running code that cannot be asked to stop, on a thread where it can be abandoned."""

import asyncio
from collections import Counter
from collections.abc import Callable
from math import inf
from typing import Any, TypeVar

from turnwire.engine.support.threads.thread_pool import Task, ThreadPool
from turnwire.protocol.errors import Code, TurnwireError

T = TypeVar("T")

DEFAULT_SECONDS = 600.0
MOST_STUCK = 512
"""How many abandoned threads one piece of code may keep, before it is refused more."""

_POOL = ThreadPool("background", inf)
_abandoned: dict[Task[Any], str] = {}


async def run_in_thread(work: Callable[[], T], what: str, seconds: float = DEFAULT_SECONDS) -> T:
    """Runs work on a thread that nobody has to wait for. `what` names the code in errors.

    After `seconds` this raises `limit`. Then, or when the caller is cancelled, the work is
    interrupted at its next line of Python, so whatever it was changing must be thrown away.
    """
    if len(_abandoned) >= MOST_STUCK and _count_stuck()[what] >= MOST_STUCK:
        raise TurnwireError(Code.LIMIT, f"{what} has hung {MOST_STUCK} times, and is not run again")
    task = Task(work)

    def give_up() -> None:
        if not task.result.done():
            _abandon(task, what)
            late = f"{what} did not end within {seconds:g} seconds"
            task.result.set_exception(TurnwireError(Code.LIMIT, late))

    _POOL.submit(task)
    timer = asyncio.get_running_loop().call_later(seconds, give_up) if seconds < inf else None
    try:
        return await task.result
    except asyncio.CancelledError:
        _abandon(task, what)
        raise
    finally:
        if timer:
            timer.cancel()


def _abandon(task: Task[Any], what: str) -> None:
    if not _POOL.withdraw(task):
        task.interrupt()
        _count_stuck()
        _abandoned[task] = what


def _count_stuck() -> Counter[str]:
    """Counts the abandoned threads that are still running, and forgets the others."""
    for task in list(_abandoned):
        if not _POOL.is_running(task):
            _abandoned.pop(task, None)
    return Counter(list(_abandoned.values()))
