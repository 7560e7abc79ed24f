"""Where games are played: a process for each core of this machine, or a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, Protocol, TypeVar

from turnwire.engine.rules.user_rules import call_with, sources
from turnwire.engine.support.redaction import conceal
from turnwire.protocol.errors import Code, TurnwireError

Order = TypeVar("Order")
T = TypeVar("T")
_CONNECT_SECONDS = 15
_GOES_ON = "the same command goes on from what is stored"


class Workers(Protocol):
    @property
    def count(self) -> int: ...

    def run(self, work: Callable[[Order], T], orders: Sequence[Order]) -> list[T]: ...


@contextmanager
def hired(scheduler: str | None, cores: int) -> Iterator[Workers]:
    workers = _Cluster(scheduler) if scheduler else _Processes(cores)
    try:
        yield workers
    finally:
        workers.close()


def _with_rules(work: Callable[[Order], T]) -> Callable[[Order], T]:
    return partial(call_with, sources(), work)


class _Processes:
    def __init__(self, count: int) -> None:
        self.count = count
        self._pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _serve)

    def run(self, work: Callable[[Order], T], orders: Sequence[Order]) -> list[T]:
        try:
            return list(self._pool.map(_with_rules(work), orders))
        except BrokenExecutor:
            raise TurnwireError(Code.INTERNAL, f"a worker has died; {_GOES_ON}") from None

    def close(self) -> None:
        for worker in multiprocessing.active_children():
            worker.kill()
        self._pool.shutdown(cancel_futures=True)


def _serve() -> None:
    """A worker leaves interrupts to the trainer, and ends with it however it ends."""

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


class _Cluster:
    """Dask plays a lost worker's games again elsewhere."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            message = "--scheduler needs the Dask extra: install turnwire[dask]"
            raise TurnwireError(Code.UNSUPPORTED, message) from None
        try:
            self._client: Any = distributed.Client(  # type: ignore[no-untyped-call]
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            message = conceal(f"no Dask scheduler at {address}: {error}")
            raise TurnwireError(Code.NOT_FOUND, message) from None

    @property
    def count(self) -> int:
        return max(1, int(sum(self._client.nthreads().values())))

    def run(self, work: Callable[[Order], T], orders: Sequence[Order]) -> list[T]:
        try:
            return list(
                self._client.gather(self._client.map(_with_rules(work), orders, pure=False))
            )
        except TurnwireError:
            raise
        except Exception as error:
            message = conceal(f"the cluster failed ({type(error).__name__}); {_GOES_ON}")
            raise TurnwireError(Code.INTERNAL, message) from None

    def close(self) -> None:
        self._client.close()
