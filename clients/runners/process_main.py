"""The program that each process of a `ProcessRunner` runs."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from math import ceil

from turnwire.clients.runners.runner import RunnerConfig, Worker, WorkerContext, WorkerSetup
from turnwire.engine.players.foreign.log_file import logging_to
from turnwire.engine.support import system
from turnwire.engine.support.event_loop import collect_seldom, run
from turnwire.engine.support.processes.child import Notify, serve


@asynccontextmanager
async def _open_worker(
    sent: tuple[RunnerConfig, int, WorkerSetup, list[str]], notify: Notify
) -> AsyncIterator[Worker]:
    collect_seldom()
    config, number, setup, import_path = sent
    sys.path += import_path  # A plug-in may lie beside the caller's script.
    if share := len(config.cores) // config.processes:
        system.pin(config.cores[number * share : (number + 1) * share])
    if config.batch_scheduling:
        system.use_batch_scheduling()
    concurrency = ceil((config.concurrency or 1) / config.processes)
    with logging_to(config.log):
        worker = setup.make(WorkerContext(concurrency, notify, config.processes))
        try:
            yield worker
        finally:
            await worker.close()


if __name__ == "__main__":
    gc.disable()  # Modules are never garbage.
    for module in sys.argv[1:]:
        import_module(module)
    gc.enable()
    run(serve(_open_worker))
