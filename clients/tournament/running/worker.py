"""The process in which `match` and `tune` play some of their games, for a `Crew`."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from turnwire.clients.tournament.running.game_worker import GameWorker
from turnwire.clients.tournament.running.process_runner import WorkerSetup
from turnwire.engine.players.foreign.traffic import logging_to
from turnwire.engine.support import system
from turnwire.engine.support.event_loop import run
from turnwire.engine.support.processes.child import Notify, serve


@asynccontextmanager
async def _open_venue(setup: WorkerSetup, notify: Notify) -> AsyncIterator[GameWorker]:
    if setup.cores:
        system.pin(setup.cores)
    if not setup.config.plan.is_timed:
        system.use_batch_scheduling()  # so that an engine's every line does not interrupt it
    with logging_to(setup.config.log):
        venue = GameWorker(setup.config, setup.boards, notify, idle=setup.idle)
        try:
            yield venue
        finally:
            await venue.close()


if __name__ == "__main__":
    gc.freeze()  # no collection need visit the modules
    run(serve(_open_venue))
