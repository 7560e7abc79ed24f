"""The runner that spreads jobs over processes of this machine. Each runs `process_main.py`."""

import asyncio
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import cast

from turnwire.clients.runners.runner import A, R, Runner, RunnerConfig, W, WorkerSetup
from turnwire.engine.support.processes.child import Child, ChildLost, Notify, RestartingChild
from turnwire.protocol.errors import Code, TurnwireError

_MAIN = "turnwire.clients.runners.process_main"
_ATTEMPTS = 3
_CLOSING_SECONDS = 10.0

_spares: list[Child] = []


@asynccontextmanager
async def spare_processes(count: int, module: str) -> AsyncIterator[None]:
    """Starts processes for a runner that the block will make. Meanwhile, they import `module`."""
    try:
        with suppress(OSError):  # The runner will try again, and explain.
            for _ in range(count):
                _spares.append(await Child.spawn(_MAIN, module))
        yield
    finally:
        while _spares:
            await _spares.pop().close(0)


class ProcessRunner(Runner[W]):
    """Gives each job to the least busy process. A process starts with its first job."""

    def __init__(self, config: RunnerConfig, setup: WorkerSetup, listener: Notify | None) -> None:
        def child(number: int) -> RestartingChild:
            spare = _spares.pop() if _spares else None
            sent = config, number, setup, sys.path
            return RestartingChild(_MAIN, lambda: sent, listener, spare)

        super().__init__(config)
        self._children = [child(number) for number in range(config.processes)]

    async def call(self, method: Callable[[W, A], Awaitable[R]], argument: A, name: str) -> R:
        child = min(self._children, key=lambda child: child.open_calls)
        return await self._call_on(child, method, argument, name)

    async def call_all(self, method: Callable[[W, A], Awaitable[R]], argument: A, name: str) -> R:
        calls = (self._call_on(child, method, argument, name) for child in self._children)
        results = await asyncio.gather(*calls, return_exceptions=True)
        for result in results:
            if isinstance(result, BaseException):
                raise result
        return cast(R, results[0])

    async def close(self) -> None:
        await asyncio.gather(*(child.close(_CLOSING_SECONDS) for child in self._children))

    async def _call_on(
        self, child: RestartingChild, method: Callable[[W, A], Awaitable[R]], argument: A, name: str
    ) -> R:
        for _ in range(_ATTEMPTS):
            try:
                return cast(R, await child.call(method.__name__, argument))
            except ChildLost as ending:
                cause = f"{_ATTEMPTS} processes were lost during {name}, and the last {ending}"
            except OSError as error:
                cause = f"cannot start a process: {error.strerror}"
                raise TurnwireError(Code.LIMIT, f"{cause}; {self._config.start_advice}") from None
        raise TurnwireError(Code.ENGINE_CRASH, f"{cause}; {self._config.resume_advice}")
