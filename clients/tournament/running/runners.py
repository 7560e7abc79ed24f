"""Which venue an event gets: this process, several of them, or a cluster."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, NamedTuple

from turnwire.clients.tournament.config.settings import DEFAULT_TIMEOUT
from turnwire.clients.tournament.feed import Listener
from turnwire.clients.tournament.fingerprints.exit_outputs import detect_exit_outputs
from turnwire.clients.tournament.fingerprints.machine import overload_warning
from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tournament.running.game_worker import GameWorker, GameWorkerConfig, Runner
from turnwire.clients.tournament.running.process_runner import ProcessRunner
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.engine.players.foreign.traffic import appending, logging_to
from turnwire.engine.rules.user_rules import sources
from turnwire.engine.support.system import usable_cores

_GAMES_FOR_A_PROCESS = 8
"""Fewer would not repay its start."""


class Booking(NamedTuple):
    venue: Runner
    warnings: list[str]
    """Why its games may be unfair."""


@asynccontextmanager
async def open_runner(
    values: dict[str, Any], store: EventStore, plan: Plan, games: int, listener: Listener | None
) -> AsyncIterator[Booking]:
    """A venue for so many more games, under the settings that are no part of the plan."""
    boards, log = values.get("concurrency"), values.get("log")
    timeout = values.get("timeout", DEFAULT_TIMEOUT)
    config = GameWorkerConfig(plan, timeout, bool(listener), log and str(log), sources())
    venue: Runner
    loads = [(boards or 1, len(values.get("cores") or usable_cores()))]
    async with AsyncExitStack() as stack:
        write = stack.enter_context(appending(log)) if log else None
        if address := values.get("scheduler"):
            from turnwire.clients.tournament.running.dask_runner import DaskRunner

            venue = await DaskRunner.connect(address, config, boards, listener, write)
            loads = await venue.loads()
        elif cores := _cores_by_process(values, plan, boards or 1, games):
            venue = ProcessRunner(config, boards or 1, cores, listener)
        else:
            stack.enter_context(logging_to(log))
            venue = GameWorker(config, boards or 1, listener)
        stack.push_async_callback(_close, venue, store, plan)
        warnings = dict.fromkeys(overload_warning(plan, *load) for load in loads if games)
        yield Booking(venue, list(filter(None, warnings)))


async def _close(venue: Runner, store: EventStore, plan: Plan) -> None:
    with detect_exit_outputs(store, plan):
        await venue.close()


def _cores_by_process(
    values: dict[str, Any], plan: Plan, boards: int, games: int
) -> list[Sequence[int]]:
    """Empty if the manager's own process will do."""
    if cores := values.get("cores"):
        each = len(cores) // boards
        return [cores[board * each : (board + 1) * each] for board in range(boards)]
    wanted = min(len(usable_cores()), games // _GAMES_FOR_A_PROCESS)
    if (
        plan.is_timed and not plan.rules.quick
    ):  # rules that hold Python's lock would run other clocks
        wanted = games
    processes = min(values.get("processes", wanted), boards)
    return [()] * processes if processes > 1 else []
