"""The program that each process of a `ProcessRunner` runs."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from math import ceil

from turnwire.clients.runners.process_runner import ProcessSetup
from turnwire.clients.runners.runner import Worker, WorkerContext
from turnwire.engine.players.foreign.traffic import logging_to
from turnwire.engine.rules.user_rules import load_sources
from turnwire.engine.support import system
from turnwire.engine.support.event_loop import run
from turnwire.engine.support.processes.child import Notify, serve


@asynccontextmanager
async def _open_worker(setup: ProcessSetup, notify: Notify) -> AsyncIterator[Worker]:
    gc.freeze()  # the worker's modules are loaded by now, and no collection need visit them
    config = setup.config
    if share := len(config.cores) // config.processes:
        system.pin(config.cores[setup.number * share : (setup.number + 1) * share])
    if config.batch_scheduling:
        system.use_batch_scheduling()
    concurrency = ceil((config.concurrency or 1) / config.processes)
    context = WorkerContext(concurrency, notify if setup.has_listener else None, config.processes)
    with logging_to(config.log):
        load_sources(setup.rules)
        worker = setup.make_worker(context)
        try:
            yield worker
        finally:
            await worker.close()


if __name__ == "__main__":
    run(serve(_open_worker))
