"""What a `DaskRunner` runs in the cluster's processes."""

import asyncio
import platform
import threading
from collections.abc import Callable, Coroutine
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

from turnwire.clients.runners.runner import WorkerContext, WorkerSetup
from turnwire.engine.players.foreign.traffic import TrafficLog
from turnwire.engine.support.extras import missing_extra
from turnwire.engine.support.system import IS_WINDOWS, new_event_loop, usable_cores
from turnwire.protocol.errors import Code, TurnwireError

T = TypeVar("T")

_IDLE_SECONDS = 30.0
"""How long a worker is kept without a job. Its runner may have died without closing it."""


class DaskSetup(NamedTuple):
    """Every job carries this, since any job may be the first to reach a process."""

    topic: str
    """Identifies the runner, and is the Dask topic of its workers' notifications."""
    worker: WorkerSetup
    has_log: bool


class DaskJob:
    """A job's arguments. Dask would search a tuple or a dataclass for tasks, and log its fields."""

    def __init__(self, setup: DaskSetup, method: Callable[..., Any], argument: object) -> None:
        self.setup, self.method, self.argument = setup, method, argument


class _HostedWorker:
    """One runner's worker in this process, with the jobs that it is running."""

    def __init__(self, setup: DaskSetup, process: Any) -> None:
        threads, notify = process.state.nthreads, partial(process.log_event, setup.topic)
        self._topic = setup.topic
        self._log = TrafficLog() if setup.has_log else None
        self._worker = setup.worker.make(WorkerContext(threads, notify, log=self._log))
        self._jobs: set[asyncio.Task[Any]] = set()
        self._expiry: asyncio.Task[None] | None = None

    async def run(self, job: DaskJob) -> tuple[Any, bytes]:
        if self._expiry:
            self._expiry.cancel()
        # The job gets a task of its own, because Dask's task must never be cancelled.
        task = asyncio.create_task(job.method(self._worker, job.argument))
        self._jobs.add(task)
        try:
            await asyncio.wait([task])
        finally:
            self._jobs.remove(task)
            if not self._jobs and self._topic in _workers:
                self._expiry = asyncio.create_task(self._close_when_idle())
        if task.cancelled():
            raise TurnwireError(Code.STOPPED, "the runner has left")
        try:
            result = task.result()
        except TurnwireError as error:  # the runner's process may not know a subclass
            result = TurnwireError(error.code, error.message)
        return result, self._log.take() if self._log else b""

    async def close(self) -> None:
        for task in self._jobs:
            task.cancel()
        await asyncio.gather(*self._jobs, return_exceptions=True)
        await self._worker.close()

    async def _close_when_idle(self) -> None:
        await asyncio.sleep(_IDLE_SECONDS)
        await _close_worker(self._topic)


_workers: dict[str, _HostedWorker] = {}
"""The workers in this process, by their runners' topics."""


async def run_job(job: DaskJob) -> tuple[Any, bytes]:
    """Returns the job's result or its `TurnwireError`, and the log's lines since the last job."""

    async def run() -> tuple[Any, bytes]:
        if job.setup.topic not in _workers:
            _workers[job.setup.topic] = _HostedWorker(job.setup, process)
        return await _workers[job.setup.topic].run(job)

    process = import_dask().get_worker()
    return await _on_our_loop(run())


async def close_worker(topic: str) -> None:
    await _on_our_loop(_close_worker(topic))


async def _close_worker(topic: str) -> None:
    if worker := _workers.pop(topic, None):
        await worker.close()


async def _on_our_loop(call: Coroutine[Any, Any, T]) -> T:
    if not IS_WINDOWS:
        return await call
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(call, _our_loop()))


@cache
def _our_loop() -> asyncio.AbstractEventLoop:
    """Starts a loop for the workers, because on Windows Dask's own loop cannot start programs."""
    loop = new_event_loop()
    threading.Thread(target=loop.run_forever, name="workers", daemon=True).start()
    return loop


def describe_process(dask_worker: Any) -> tuple[str, int, list[int]]:
    """Returns the name of its machine, its number of threads, and the cores that it may use."""
    return platform.node(), dask_worker.state.nthreads, usable_cores()


def import_dask() -> Any:
    try:
        import distributed
    except ImportError:
        raise missing_extra("--scheduler", "dask") from None
    return distributed
