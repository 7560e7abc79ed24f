"""Where jobs run: in this process, in local processes, or on a Dask cluster.

The caller describes a worker, which is an object with `async` methods. A runner makes that worker
wherever jobs are to run, and each job is a call of one of its methods:

    async with open_runner(RunnerConfig(concurrency=4, processes=2), MyWorker) as runner:
        answer = await runner.call(MyWorker.solve, problem, "problem 1")

`blocking.py` is the simpler way to run plain functions, from code that has no event loop.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager

from turnwire.clients.runners.local_runner import LocalRunner
from turnwire.clients.runners.process_runner import ProcessRunner
from turnwire.clients.runners.runner import Runner, RunnerConfig, W, WorkerContext, WorkerSetup
from turnwire.engine.players.foreign.log_file import appending, logging_to
from turnwire.engine.rules.user_rules import sources
from turnwire.engine.support.processes.child import Notify

__all__ = ["Runner", "RunnerConfig", "WorkerContext", "open_runner"]


@asynccontextmanager
async def open_runner(
    config: RunnerConfig, make_worker: Callable[[WorkerContext], W], listener: Notify | None = None
) -> AsyncIterator[Runner[W]]:
    """Yields the runner that `config` asks for, and closes its workers after the block.

    `make_worker` must be picklable, as a class or a `partial` of a class is. The `listener`
    receives whatever a worker passes to `WorkerContext.notify`.
    """
    runner: Runner[W]
    setup = WorkerSetup(make_worker, bool(listener), sources())
    async with AsyncExitStack() as stack:
        # The log is opened here for every runner, so that a bad path is refused before any job.
        write_log = stack.enter_context(appending(config.log)) if config.log else None
        if config.scheduler:
            from turnwire.clients.runners.dask_runner import DaskRunner

            runner = await DaskRunner.connect(config, setup, listener, write_log)
        elif config.processes:
            runner = ProcessRunner(config, setup, listener)
        else:
            stack.enter_context(logging_to(config.log))
            worker = make_worker(WorkerContext(config.concurrency or 1, listener))
            runner = LocalRunner(config, worker)
        stack.push_async_callback(runner.close)
        yield runner
