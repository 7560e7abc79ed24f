"""The runner whose one worker lives in this process."""

from collections.abc import Awaitable, Callable

from turnwire.clients.runners.runner import A, R, Runner, RunnerConfig, W, WorkerContext
from turnwire.engine.support.processes.child import Notify


class LocalRunner(Runner[W]):
    def __init__(
        self,
        config: RunnerConfig,
        make_worker: Callable[[WorkerContext], W],
        listener: Notify | None,
    ) -> None:
        super().__init__(config)
        self._worker = make_worker(WorkerContext(self.concurrency, listener))

    async def call(self, method: Callable[[W, A], Awaitable[R]], argument: A, name: str) -> R:
        return await method(self._worker, argument)

    async def close(self) -> None:
        await self._worker.close()
