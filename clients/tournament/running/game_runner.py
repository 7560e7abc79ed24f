"""Choosing the runner for an event's games, from the settings that are no part of its plan."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any

from turnwire.clients.runners import Runner, RunnerConfig, open_runner
from turnwire.clients.tournament.config.settings import DEFAULT_TIMEOUT
from turnwire.clients.tournament.feed import Listener
from turnwire.clients.tournament.fingerprints.machine import cores_per_game, overload_warning
from turnwire.clients.tournament.fingerprints.versions import detect_exit_outputs
from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tournament.running import GAMES_PER_PROCESS
from turnwire.clients.tournament.running.game_worker import GameWorker
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.engine.support.system import CAN_PIN, usable_cores


@asynccontextmanager
async def open_game_runner(
    values: dict[str, Any], store: EventStore, plan: Plan, games: int, listener: Listener | None
) -> AsyncIterator[tuple[Runner[GameWorker], list[str]]]:
    """Yields a runner for the `games` that are left, and warnings if they may be unfair."""
    config = RunnerConfig(
        concurrency=values.get("concurrency"),
        scheduler=values.get("scheduler"),
        processes=_count_processes(values, plan, games),
        cores=values.get("cores") or (),
        batch_scheduling=not plan.is_timed,  # An engine's output then does not preempt the engine.
        log=values.get("log"),
        resume_advice="the same command resumes the event",
        start_advice="try fewer --processes",
    )
    timeout = values.get("timeout", DEFAULT_TIMEOUT)
    if config.scheduler:
        from turnwire.clients.tournament.running.cluster.runner import open_cluster_runner

        accept = bool(values.get("accept-changes"))
        opening = open_cluster_runner(config, store, plan, timeout, listener, accept_changes=accept)
    else:
        opening = open_runner(config, partial(GameWorker, plan, timeout), listener)
    stack = AsyncExitStack()
    runner = await stack.enter_async_context(opening)
    try:
        warnings = [overload_warning(plan, *load) for load in await runner.loads()] if games else []
        yield runner, list(dict.fromkeys(filter(None, warnings)))
    finally:
        with detect_exit_outputs(store, plan):
            await stack.aclose()


def with_default_cores(values: dict[str, Any], plan: Plan, games: int) -> dict[str, Any]:
    """Pins each game to a core, if one core is all that it needs and all that it could have.

    An engine is then woken on the core that asked it, which makes very quick games faster.
    """
    cores = usable_cores()
    is_full = values.get("concurrency") == len(cores) == _count_processes(values, plan, games)
    builds = any(player.commit for player in plan.players)  # A build may want every core.
    needs_one = cores_per_game(plan) == 1 and not builds
    if CAN_PIN and is_full and needs_one and not values.get("scheduler"):
        return {"cores": cores, **values}
    return values


def _count_processes(values: dict[str, Any], plan: Plan, games: int) -> int:
    """Returns how many processes should play the games, or 0 if the manager's own will do."""
    concurrency: int = values.get("concurrency") or 1
    if values.get("cores"):
        return concurrency  # each game is pinned through a process of its own
    if plan.is_timed and not plan.rules.quick:
        wanted = games  # slow rules hold Python's lock, while the clocks of other games would run
    elif plan.is_timed and any(player.sandbox for player in plan.players):
        wanted = games  # reading a stranger's flood of output must not run another game's clock
    else:
        wanted = min(len(usable_cores()), games // GAMES_PER_PROCESS)
    processes: int = min(values.get("processes", wanted), concurrency)
    return processes if processes > 1 else 0
