"""Running plain functions on a runner, from code that has no event loop."""

import asyncio
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import AsyncExitStack, contextmanager
from functools import partial
from math import inf

from turnwire.clients.runners import open_runner
from turnwire.clients.runners.runner import A, R, Runner, RunnerConfig, WorkerContext
from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol.errors import Code, TurnwireError


class FunctionWorker:
    """A worker that keeps no state, and whose jobs are functions."""

    def __init__(self, context: WorkerContext) -> None:
        pass

    async def run(self, function: Callable[[], R]) -> R:
        """Calls the function on a thread, so that the worker still notices if its runner leaves."""
        try:
            return await run_in_thread(function, "a job", inf)
        except TurnwireError:
            raise
        except Exception:  # Uncaught, it would end the process and be tried again in vain.
            cause = traceback.format_exc().rstrip()
            raise TurnwireError(Code.INTERNAL, f"a worker failed:\n{cause}") from None

    async def close(self) -> None:
        pass


class BlockingRunner:
    def __init__(self, runner: Runner[FunctionWorker], loop: asyncio.Runner) -> None:
        self._runner, self._loop = runner, loop

    @property
    def concurrency(self) -> int:
        return self._runner.concurrency

    def map(self, function: Callable[[A], R], arguments: Iterable[A], name: str) -> list[R]:
        """Calls a picklable function with each argument, all at once, and returns the results."""
        return self._loop.run(self._run_all([partial(function, each) for each in arguments], name))

    async def _run_all(self, functions: list[Callable[[], R]], name: str) -> list[R]:
        jobs = [
            asyncio.create_task(self._runner.call(FunctionWorker.run, function, name))
            for function in functions
        ]
        try:
            return await asyncio.gather(*jobs)
        finally:
            for job in jobs:
                job.cancel()


@contextmanager
def open_blocking_runner(config: RunnerConfig) -> Iterator[BlockingRunner]:
    stack = AsyncExitStack()
    with asyncio.Runner() as loop:
        runner = loop.run(stack.enter_async_context(open_runner(config, FunctionWorker)))
        try:
            yield BlockingRunner(runner, loop)
        finally:
            loop.run(stack.aclose())
