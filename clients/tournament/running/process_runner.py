"""Games spread over processes of this machine. Workers send results back, and store nothing."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple, cast

from turnwire.clients.tournament.feed import Listener
from turnwire.clients.tournament.results import Assignment, Opening, PackedResult, Profile
from turnwire.clients.tournament.running.engine_pool import MIN_IDLE
from turnwire.clients.tournament.running.game_worker import GameWorkerConfig
from turnwire.engine.support.processes.child import Child, ChildLost
from turnwire.protocol.errors import Code, TurnwireError

_MODULE = "turnwire.clients.tournament.running.worker"
_ATTEMPTS = 3
_LEAVING_SECONDS = 10.0


class WorkerSetup(NamedTuple):
    """What a worker is told as it starts."""

    config: GameWorkerConfig
    boards: int
    idle: int
    cores: Sequence[int]


class ProcessRunner:
    """A venue. A lost worker is replaced, and its games are played again from their first move."""

    def __init__(
        self,
        config: GameWorkerConfig,
        boards: int,
        cores: Sequence[Sequence[int]],
        listener: Listener | None,
    ) -> None:
        """There is a worker for each list of `cores`. An empty list does not pin it."""
        self.boards = boards
        self._is_match = len(config.plan.players) <= 2
        share, idle = -(-boards // len(cores)), MIN_IDLE // len(cores)
        self._workers = [_Worker(WorkerSetup(config, share, idle, own), listener) for own in cores]

    async def check(self, openings: list[Opening]) -> list[Profile]:
        """In a match each worker will need every engine, so all start theirs at once."""
        workers = self._workers if self._is_match else self._workers[:1]
        trials = (w.call("check", openings, "the trial of the engines") for w in workers)
        answers = await asyncio.gather(*trials, return_exceptions=True)
        for answer in answers:
            if isinstance(answer, BaseException):
                raise answer
        return cast(list[Profile], answers[0])

    async def play(self, assignment: Assignment) -> PackedResult:
        worker = min(self._workers, key=lambda worker: worker.load)
        packed: PackedResult = await worker.call("play", assignment, f"game {assignment.number}")
        return packed

    async def close(self) -> None:
        await asyncio.gather(*(worker.close() for worker in self._workers))


class _Worker:
    def __init__(self, setup: WorkerSetup, listener: Listener | None) -> None:
        self.load = 0
        self._setup = setup
        self._listener = listener
        self._child: Child | None = None
        self._starting = asyncio.Lock()

    async def call(self, method: str, argument: object, what: str) -> Any:
        """Call a method of the worker's `LocalVenue`."""
        self.load += 1
        try:
            for _ in range(_ATTEMPTS):
                child = await self._running_child()
                with suppress(ChildLost):
                    return await child.call(method, argument)
        finally:
            self.load -= 1
        cause = f"{_ATTEMPTS} processes were lost during {what}, and the last {child.ending}"
        raise TurnwireError(Code.ENGINE_CRASH, f"{cause}; the same command resumes the event")

    async def close(self) -> None:
        if self._child:
            await self._child.close(_LEAVING_SECONDS)

    async def _running_child(self) -> Child:
        async with self._starting:
            if self._child is None or self._child.ending:
                try:
                    self._child = await Child.start(_MODULE, self._setup, self._listener)
                except OSError as error:
                    cause = f"cannot start a process: {error.strerror}; try fewer --processes"
                    raise TurnwireError(Code.LIMIT, cause) from None
            return self._child
