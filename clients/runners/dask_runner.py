"""The runner that submits jobs to a Dask cluster. `dask_tasks.py` is what runs there."""

import asyncio
import uuid
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Self, cast

from turnwire.clients.runners import dask_tasks
from turnwire.clients.runners.runner import A, MachineLoad, R, Runner, RunnerConfig, W, WorkerSetup
from turnwire.engine.support.processes.child import Notify
from turnwire.engine.support.redaction import conceal
from turnwire.protocol.errors import Code, TurnwireError

WriteLog = Callable[[bytes], None]

_CONNECT_SECONDS = 15
_SUBMISSIONS = 3
"""Dask gives a task up once it has lost four workers. Trying for ever could empty a cluster."""


class DaskRunner(Runner[W]):
    """Makes one worker in each Dask process, with the first job that arrives there."""

    def __init__(
        self, config: RunnerConfig, client: Any, setup: dask_tasks.DaskSetup, log: WriteLog | None
    ) -> None:
        super().__init__(config)
        self._client, self._setup, self._write_log = client, setup, log
        self._threads = 1

    @classmethod
    async def connect(
        cls, config: RunnerConfig, setup: WorkerSetup, listener: Notify | None, log: WriteLog | None
    ) -> Self:
        topic = f"turnwire-{uuid.uuid4().hex}"
        try:
            client = await dask_tasks.import_dask().Client(
                config.scheduler, timeout=_CONNECT_SECONDS, asynchronous=True, set_as_default=False
            )
            runner = cls(config, client, dask_tasks.DaskSetup(topic, setup, bool(log)), log)
            await runner._count_threads()
        except (OSError, ValueError) as error:
            message = conceal(f"no Dask scheduler at {config.scheduler}: {error}")
            raise TurnwireError(Code.NOT_FOUND, message) from None
        if listener:
            # Events and results come through the same streams, so a job's events arrive first.
            client.subscribe_topic(topic, lambda time_and_event: listener(time_and_event[1]))
        return runner

    @property
    def concurrency(self) -> int:
        return self._config.concurrency or self._threads

    async def call(self, method: Callable[[W, A], Awaitable[R]], argument: A, name: str) -> R:
        job = dask_tasks.DaskJob(self._setup, method, argument)
        try:
            result, log_lines = await self._submit(job, name)
            await self._count_threads()  # workers come and go
        except TurnwireError:
            raise
        except (Exception, asyncio.CancelledError) as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            cause = f"the cluster failed, and {self._config.resume_advice}: {error!r}"
            raise TurnwireError(Code.INTERNAL, conceal(cause)) from None
        if self._write_log:
            self._write_log(log_lines)
        if isinstance(result, TurnwireError):
            raise result
        return cast(R, result)

    async def loads(self) -> list[MachineLoad]:
        jobs, cores = Counter[str](), defaultdict[str, set[int]](set)
        with suppress(Exception):  # if the cluster is failing, the first job will say so
            answers = await self._client.run(dask_tasks.describe_process, on_error="ignore")
            for machine, threads, usable in answers.values():
                jobs[machine] += threads
                cores[machine].update(usable)
        most = self._config.concurrency
        return [MachineLoad(min(n, most or n), len(cores[machine])) for machine, n in jobs.items()]

    async def close(self) -> None:
        topic = self._setup.topic
        with suppress(Exception):  # a worker that is out of reach closes itself when it is idle
            async with asyncio.timeout(_CONNECT_SECONDS):
                await self._client.run(dask_tasks.close_worker, topic, on_error="ignore")
        await self._client.close()

    async def _submit(self, job: dask_tasks.DaskJob, name: str) -> Any:
        lost = 0
        for _ in range(_SUBMISSIONS):
            try:
                return await self._client.submit(dask_tasks.run_job, job, pure=False)
            except dask_tasks.import_dask().KilledWorker as error:
                lost += error.allowed_failures + 1
        cause = f"{lost} workers were lost during {name}, which may be what kills them"
        raise TurnwireError(Code.ENGINE_CRASH, f"{cause}; {self._config.resume_advice}")

    async def _count_threads(self) -> None:
        self._threads = max(1, sum((await self._client.nthreads()).values()))
