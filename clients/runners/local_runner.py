"""The runner whose one worker lives in this process."""

from collections.abc import Awaitable, Callable

from turnwire.clients.runners.runner import A, R, Runner, RunnerConfig, W


class LocalRunner(Runner[W]):
    def __init__(self, config: RunnerConfig, worker: W) -> None:
        super().__init__(config)
        self._worker = worker

    async def call(self, method: Callable[[W, A], Awaitable[R]], argument: A, name: str) -> R:
        return await method(self._worker, argument)

    async def close(self) -> None:
        await self._worker.close()
