"""The Python client, for programs with no event loop of their own."""

import asyncio
import threading
from collections.abc import Callable, Coroutine, Iterator
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from turnwire.clients.client import Client
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import Info

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[Client, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate["BlockingClient", P], T]:
    @wraps(method)
    def call(self: "BlockingClient", /, *arguments: P.args, **named: P.kwargs) -> T:
        return self._run(method(self._client, *arguments, **named))

    return call


class BlockingClient:
    """`Client` without `await`. It runs its loop on a thread, so any thread may call `stop`."""

    def __init__(self, spec: str, *, token: str | None = None) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="client", daemon=True)
        self._thread.start()
        try:
            self._client = self._run(Client.connect(spec, token=token))
        except BaseException:
            self._end_loop()
            raise

    def close(self) -> None:
        if not self._loop.is_closed():
            self._run(self._client.close())
            self._run(self._loop.shutdown_asyncgens())
            self._end_loop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    call = _blocking(Client.call)
    set_ruleset = _blocking(Client.set_ruleset)
    set_position = _blocking(Client.set_position)
    position = _blocking(Client.position)
    turn = _blocking(Client.turn)
    legal = _blocking(Client.legal)
    play = _blocking(Client.play)
    undo = _blocking(Client.undo)
    genmove = _blocking(Client.genmove)
    stop = _blocking(Client.stop)
    search_info = _blocking(Client.search_info)
    score = _blocking(Client.score)
    result = _blocking(Client.result)
    perft = _blocking(Client.perft)
    solve = _blocking(Client.solve)
    view = _blocking(Client.view)
    set_option = _blocking(Client.set_option)
    set_clock = _blocking(Client.set_clock)

    def analyze(self, **arguments: Any) -> Iterator[Info]:
        """Yields the reports of `Client.analyze`, and takes the same arguments."""
        reports = self._client.analyze(**arguments)

        async def next_report() -> Info | None:
            return await anext(reports, None)

        try:
            while (info := self._run(next_report())) is not None:
                yield info
        finally:
            if not self._loop.is_closed():
                self._run(reports.aclose())

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        if self._loop.is_closed():
            work.close()
            raise TurnwireError(Code.ENGINE_CRASH, "the client is closed")
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()  # This has an effect only after a KeyboardInterrupt.

    def _end_loop(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
