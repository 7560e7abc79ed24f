"""Where training's games are played: in a process for each core, or on a Dask cluster."""

import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

from turnwire.clients.runners import RunnerConfig
from turnwire.clients.runners.blocking import BlockingRunner, open_blocking_runner
from turnwire.clients.runners.runner import A, R
from turnwire.engine.support.system import usable_cores


def open_training_runner(scheduler: str | None) -> AbstractContextManager[BlockingRunner]:
    cores = len(usable_cores())
    config = RunnerConfig(
        concurrency=None if scheduler else cores,
        scheduler=scheduler,
        processes=cores,
        resume_advice="the same command goes on from what is stored",
    )
    return open_blocking_runner(config)


def play_copies(
    runner: BlockingRunner, play: Callable[[A, int], R], job: A, copies: int
) -> list[R]:
    """Runs `play(job, seed)` so many times at once, each with a random seed of its own."""
    seeds = [secrets.randbits(63) for _ in range(copies)]
    return runner.map(partial(play, job), seeds, "a batch of games")
