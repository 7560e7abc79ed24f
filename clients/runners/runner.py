"""What all runners have in common: their settings, their interface, and what a worker is given."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, Protocol, TypeVar

from turnwire.engine.players.foreign.traffic import TrafficLog
from turnwire.engine.rules.user_rules import RulesSource, load_sources
from turnwire.engine.support.processes.child import Notify
from turnwire.engine.support.system import usable_cores


class RunnerConfig(NamedTuple):
    """Where jobs run, and how many run at once."""

    concurrency: int | None = None
    """How many jobs run at once. The default is 1, or on Dask the cluster's number of threads."""
    scheduler: str | None = None
    """The address of a Dask scheduler. With it, the next three fields are ignored."""
    processes: int = 0
    """How many local processes share the jobs. With 0, jobs run in this process."""
    cores: Sequence[int] = ()
    """The cores to pin those processes to. Each process gets an equal share of them."""
    batch_scheduling: bool = False
    """Whether a woken process waits for a free core. This is faster, but wrong under a clock."""
    log: Path | None = None
    """The file to which the traffic of the workers' engines is appended."""
    resume_advice: str = "try again"
    """The end of the error message when workers keep getting lost."""
    start_advice: str = "end other programs, or raise the system's limits"
    """The end of the error message when the system refuses to start a process."""


class WorkerContext(NamedTuple):
    """What a runner tells a worker that it is making."""

    concurrency: int
    """How many jobs this worker may be given at once."""
    notify: Notify | None
    """Sends a message to the runner's listener, if there is one.

    Dask takes only plain data, and adds the key `worker`, with its address, to a dictionary.
    """
    processes: int = 1
    """How many local processes the runner has, for workers that share out a machine's memory."""
    log: TrafficLog | None = None
    """Where its engines' traffic goes, if not to the default log of its process."""


class Worker(Protocol):
    """An object whose `async` methods are run as jobs, several at once."""

    async def close(self) -> None: ...


class WorkerSetup(NamedTuple):
    """All that another process needs to make a worker."""

    make_worker: Callable[[WorkerContext], Worker]
    has_listener: bool
    rules: tuple[RulesSource, ...]

    def make(self, context: WorkerContext) -> Worker:
        load_sources(self.rules)
        return self.make_worker(context if self.has_listener else context._replace(notify=None))


class MachineLoad(NamedTuple):
    """How busy a runner may keep one machine."""

    jobs: int
    """The most jobs that run there at once."""
    cores: int


W = TypeVar("W", bound=Worker)
A = TypeVar("A")
R = TypeVar("R")


class Runner(ABC, Generic[W]):
    """Hosts workers of one kind and runs jobs on them. Every worker knows the user's own rules."""

    def __init__(self, config: RunnerConfig) -> None:
        self._config = config

    @property
    def concurrency(self) -> int:
        """How many jobs the caller should keep running. On Dask it changes with the cluster."""
        return self._config.concurrency or 1

    @abstractmethod
    async def call(self, method: Callable[[W, A], Awaitable[R]], argument: A, name: str) -> R:
        """Runs a job on one worker, and returns its result or raises its `TurnwireError`.

        If the worker is lost, the job is run again from its start, a few times at most. The
        `name` stands for the job in error messages, as in "game 7".
        """

    async def call_all(self, method: Callable[[W, A], Awaitable[R]], argument: A, name: str) -> R:
        """Runs the same job in every local process, and returns the first process's result.

        This lets all workers warm up together. Dask's workers come and go, so only one runs it.
        """
        return await self.call(method, argument, name)

    async def loads(self) -> list[MachineLoad]:
        """Returns the load on each machine that has workers at present."""
        return [MachineLoad(self.concurrency, len(self._config.cores or usable_cores()))]

    @abstractmethod
    async def close(self) -> None: ...
