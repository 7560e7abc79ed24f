"""Games played on a Dask cluster. Workers send results back, and never touch the store."""

import asyncio
import contextlib
import uuid
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable
from typing import Any, Self

from turnwire.clients.tournament.feed import Event, Listener
from turnwire.clients.tournament.fingerprints.machine import machine
from turnwire.clients.tournament.results import Assignment, Opening, PackedResult, Profile
from turnwire.clients.tournament.running.game_worker import GameWorker, GameWorkerConfig
from turnwire.engine.players.foreign.traffic import Log
from turnwire.engine.support.redaction import conceal
from turnwire.engine.support.system import usable_cores
from turnwire.protocol.errors import Code, TurnwireError

Writer = Callable[[bytes], None]

_CONNECT_SECONDS = 15
_SUBMISSIONS = 3
"""Dask gives a task up once it has lost four workers. Trying for ever could empty a cluster."""
_IDLE_SECONDS = 30.0
"""How long a worker keeps the engines of a manager that has fallen silent."""


class DaskRunner:
    """A venue. Dask plays a lost worker's game again elsewhere, from its first move."""

    def __init__(
        self, client: Any, config: GameWorkerConfig, boards: int | None, log: Writer | None
    ) -> None:
        self._client = client
        self._config = config
        self._topic = f"turnwire-{uuid.uuid4().hex}"
        self._boards = boards
        self._log = log
        self._threads = 1
        self._running: set[int] = set()

    @classmethod
    async def connect(
        cls,
        address: str,
        config: GameWorkerConfig,
        boards: int | None,
        listener: Listener | None,
        log: Writer | None,
    ) -> Self:
        def hear(stamped: tuple[float, Event]) -> None:
            if listener and stamped[1]["game"] in cluster._running:
                listener(stamped[1])

        try:
            client = await _dask().Client(
                address, timeout=_CONNECT_SECONDS, asynchronous=True, set_as_default=False
            )
        except (OSError, ValueError) as error:
            message = conceal(f"no Dask scheduler at {address}: {error}")
            raise TurnwireError(Code.NOT_FOUND, message) from None
        cluster = cls(client, config, boards, log)
        client.subscribe_topic(cluster._topic, hear)
        return cluster

    @property
    def boards(self) -> int:
        return self._boards or self._threads

    async def loads(self) -> list[tuple[int, int]]:
        """For each machine that has joined so far, the most games at once, and its cores."""
        boards, cores = Counter[str](), defaultdict[str, set[int]](set)
        with contextlib.suppress(Exception):  # a failing cluster shows in the trial of the engines
            answers = await self._client.run(_describe_worker, on_error="ignore")
            for name, threads, usable in answers.values():
                boards[name] += threads
                cores[name].update(usable)
        return [(min(n, self._boards or n), len(cores[name])) for name, n in boards.items()]

    async def check(self, openings: list[Opening]) -> list[Profile]:
        profiles: list[Profile] = await self._call(GameWorker.check, openings)
        return profiles

    async def play(self, assignment: Assignment) -> PackedResult:
        self._running.add(assignment.number)
        try:
            packed: PackedResult = await self._call(GameWorker.play, assignment)
            return packed
        finally:
            self._running.remove(assignment.number)

    async def close(self) -> None:
        with contextlib.suppress(Exception):  # a worker that is out of reach tidies up by itself
            async with asyncio.timeout(_CONNECT_SECONDS):
                await self._client.run(_dismiss, self._topic, on_error="ignore")
        await self._client.close()

    async def _call(self, method: Callable[..., Any], argument: object) -> Any:
        """Also counts the cluster's threads, since workers come and go."""
        try:
            answer, lines = await self._submit(_Sealed(self._topic, self._config, method, argument))
            self._threads = max(1, sum((await self._client.nthreads()).values()))
        except TurnwireError:
            raise
        except (Exception, asyncio.CancelledError) as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            cause = f"the cluster failed, and the same command resumes the event: {error!r}"
            raise TurnwireError(Code.INTERNAL, conceal(cause)) from None
        if self._log:
            self._log(lines)
        if isinstance(answer, TurnwireError):
            raise answer
        return answer

    async def _submit(self, sealed: "_Sealed") -> Any:
        lost = 0
        for _ in range(_SUBMISSIONS):
            try:
                return await self._client.submit(_serve, sealed, pure=False)
            except _dask().KilledWorker as error:
                lost += error.allowed_failures + 1
        is_game = isinstance(sealed.argument, Assignment)
        work = f"game {sealed.argument.number}" if is_game else "the trial of the engines"
        cause = f"{lost} workers were lost during {work}, which may be what kills them"
        raise TurnwireError(Code.ENGINE_CRASH, f"{cause}; the same command resumes the event")


class _Sealed:
    """A task's arguments, which Dask must neither search for tasks nor print in its logs."""

    def __init__(
        self, topic: str, config: GameWorkerConfig, method: Callable[..., Any], argument: Any
    ) -> None:
        self.topic = topic
        self.config = config
        self.method = method
        self.argument = argument


def _dask() -> Any:
    try:
        import distributed
    except ImportError:
        message = "--scheduler needs the Dask extra: install turnwire[dask]"
        raise TurnwireError(Code.UNSUPPORTED, message) from None
    return distributed


# The rest runs on the workers' event loops.


def _describe_worker(dask_worker: Any) -> tuple[str, int, list[int]]:
    return machine(), dask_worker.state.nthreads, usable_cores()


class _Site:
    """One event's engines on this worker."""

    def __init__(self, topic: str, config: GameWorkerConfig) -> None:
        def report(event: Event) -> None:
            worker.log_event(topic, event)

        worker = _dask().get_worker()
        self.log = Log() if config.log else None
        self.venue = GameWorker(config, worker.state.nthreads, report, self.log)
        self.games: set[asyncio.Task[Any]] = set()
        self.expiry: asyncio.Task[None] | None = None


_sites: dict[str, _Site] = {}


@contextlib.asynccontextmanager
async def _site(topic: str, config: GameWorkerConfig) -> AsyncIterator[_Site]:
    async def expire() -> None:
        await asyncio.sleep(_IDLE_SECONDS)
        await _dismiss(topic)

    site = _sites.get(topic) or _sites.setdefault(topic, _Site(topic, config))
    task = asyncio.current_task()
    assert task
    if site.expiry:
        site.expiry.cancel()
    site.games.add(task)
    try:
        yield site
    finally:
        site.games.remove(task)
        if not site.games and topic in _sites:
            site.expiry = asyncio.create_task(expire())


async def _serve(sealed: _Sealed) -> tuple[Any, bytes]:
    """The venue's answer or refusal, and the lines for the log since the last."""

    async def play() -> tuple[Any, bytes]:
        async with _site(sealed.topic, sealed.config) as site:
            try:
                answer = await sealed.method(site.venue, sealed.argument)
            except TurnwireError as error:
                answer = TurnwireError(error.code, error.message)
            return answer, site.log.take() if site.log else b""

    game = asyncio.create_task(play())  # Dask's own task must not be the one that is cancelled
    await asyncio.wait([game])
    if game.cancelled():
        raise TurnwireError(Code.STOPPED, "the manager has left")
    return game.result()


async def _dismiss(topic: str) -> None:
    if site := _sites.pop(topic, None):
        games = list(site.games)
        for game in games:
            game.cancel()
        await asyncio.gather(*games, return_exceptions=True)
        await site.venue.close()
