"""Games spread over processes of this machine. Workers send results back, and store nothing."""

import asyncio
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple, cast

from turnwire.clients.tournament.feed import Listener
from turnwire.clients.tournament.results import Assignment, Opening, Packed, Profile
from turnwire.clients.tournament.venue import MIN_IDLE, Brief, LocalVenue
from turnwire.engine.players.foreign.traffic import logging_to
from turnwire.engine.support import system
from turnwire.engine.support.stdio import Stdio
from turnwire.protocol.errors import Code, TurnwireError

_COMMAND = sys.executable, "-P", "-m", "turnwire.cli.worker"
_ATTEMPTS = 3
_LEAVING_SECONDS = 10.0
_COMMENT = 0
"""The ticket of an event for the feed."""


class _Post(NamedTuple):
    """A worker's first parcel. Each later one is a ticket, a venue's method and its argument."""

    brief: Brief
    boards: int
    idle: int
    cores: Sequence[int]


class Crew:
    """A venue. A lost worker is replaced, and its games are played again from their first move."""

    def __init__(
        self, brief: Brief, boards: int, cores: Sequence[Sequence[int]], listener: Listener | None
    ) -> None:
        """There is a worker for each list of `cores`. An empty list does not pin it."""
        self.boards = boards
        self._is_match = len(brief.plan.players) <= 2
        share, idle = -(-boards // len(cores)), MIN_IDLE // len(cores)
        self._workers = [_Worker(_Post(brief, share, idle, own), listener) for own in cores]

    async def check(self, openings: list[Opening]) -> list[Profile]:
        """In a match each worker will need every engine, so all start theirs at once."""
        workers = self._workers if self._is_match else self._workers[:1]
        trials = (w.call(LocalVenue.check, openings, "the trial of the engines") for w in workers)
        answers = await asyncio.gather(*trials, return_exceptions=True)
        for answer in answers:
            if isinstance(answer, BaseException):
                raise answer
        return cast(list[Profile], answers[0])

    async def play(self, assignment: Assignment) -> Packed:
        worker = min(self._workers, key=lambda worker: worker.load)
        packed: Packed = await worker.call(LocalVenue.play, assignment, f"game {assignment.number}")
        return packed

    async def close(self) -> None:
        await asyncio.gather(*(worker.close() for worker in self._workers))


class _Worker:
    def __init__(self, post: _Post, listener: Listener | None) -> None:
        self.load = 0
        self._post = post
        self._listener = listener
        self._shift: _Shift | None = None
        self._starting = asyncio.Lock()

    async def call(self, method: Callable[..., Any], argument: object, what: str) -> Any:
        self.load += 1
        try:
            for _ in range(_ATTEMPTS):
                shift = await self._on_duty()
                with suppress(_Lost):
                    return await shift.call(method, argument)
        finally:
            self.load -= 1
        cause = f"{_ATTEMPTS} processes were lost during {what}, and the last {shift.ending}"
        raise TurnwireError(Code.ENGINE_CRASH, f"{cause}; the same command resumes the event")

    async def close(self) -> None:
        if self._shift:
            await self._shift.close()

    async def _on_duty(self) -> "_Shift":
        async with self._starting:
            if self._shift is None or self._shift.ended.is_set():
                shift, loop = _Shift(self._post, self._listener), asyncio.get_running_loop()
                try:
                    await loop.subprocess_exec(
                        lambda: shift, *_COMMAND, stderr=None, **system.own_group()
                    )
                except OSError as error:
                    cause = f"cannot start a process: {error.strerror}; try fewer --processes"
                    raise TurnwireError(Code.LIMIT, cause) from None
                self._shift = shift
            return self._shift


class _Lost(Exception):
    pass


class _Shift(asyncio.SubprocessProtocol):
    """One run of a worker's process."""

    def __init__(self, post: _Post, listener: Listener | None) -> None:
        self.ended = asyncio.Event()
        self.ending = ""
        self._post = post
        self._listener = listener
        self._parcels = _Parcels()
        self._tickets = count(_COMMENT + 1)
        self._waiting: dict[int, asyncio.Future[Any]] = {}

    async def call(self, method: Callable[..., Any], argument: object) -> Any:
        if self.ended.is_set():
            raise _Lost
        ticket = next(self._tickets)
        self._waiting[ticket] = answer = asyncio.get_running_loop().create_future()
        self._send((ticket, method, argument))
        return await answer

    async def close(self) -> None:
        self._stdin.close()
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.ended.wait(), _LEAVING_SECONDS)
        finally:
            if not self.ended.is_set():
                system.kill_group(self._transport.get_pid())

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        self._stdin = cast(asyncio.WriteTransport, self._transport.get_pipe_transport(0))
        system.adopt_group(self._transport.get_pid())
        self._send(self._post)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        for ticket, value in self._parcels.feed(data):
            if ticket == _COMMENT and self._listener:
                self._listener(value)
            elif (answer := self._waiting.pop(ticket, None)) and not answer.done():
                (answer.set_exception if isinstance(value, Exception) else answer.set_result)(value)

    def process_exited(self) -> None:
        self.ending = system.describe_exit(self._transport.get_returncode() or 0)
        self.ended.set()
        system.kill_group(self._transport.get_pid())
        self._transport.close()
        for answer in self._waiting.values():
            if not answer.done():
                answer.set_exception(_Lost())

    def _send(self, value: object) -> None:
        if not self._stdin.is_closing():
            self._stdin.write(_parcel(value))


class _Parcels:
    """Pickles on a pipe between our own processes, each after its length."""

    def __init__(self) -> None:
        self._unread = bytearray()

    def feed(self, data: bytes) -> Iterator[Any]:
        unread = self._unread
        unread += data
        while len(unread) >= (end := 4 + int.from_bytes(unread[:4])):
            value = pickle.loads(unread[4:end])
            del unread[:end]
            yield value


def _parcel(value: object) -> bytes:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return len(data).to_bytes(4) + data


# The rest runs in a worker.


async def work() -> None:
    """Do as the manager on stdin says, until it leaves."""

    def receive(data: bytes) -> None:
        for parcel in parcels.feed(data):
            orders.put_nowait(parcel)

    def leave() -> None:
        orders.put_nowait(None)

    async def obey(ticket: int, method: Callable[..., Any], argument: object) -> None:
        try:
            value = await method(venue, argument)
        except TurnwireError as error:
            value = TurnwireError(error.code, error.message)
        stdio.write(_parcel((ticket, value)))

    stdio, parcels, orders = Stdio(), _Parcels(), asyncio.Queue[Any]()
    stdio.start(receive, leave, leave)
    if not (post := await orders.get()):
        return
    if post.cores:
        system.pin(post.cores)
    if not post.brief.plan.is_timed:
        system.be_patient()  # so that an engine's every line does not interrupt it
    with logging_to(post.brief.log):
        venue = LocalVenue(
            post.brief, post.boards, lambda e: stdio.write(_parcel((_COMMENT, e))), idle=post.idle
        )
        try:
            with suppress(asyncio.CancelledError):
                async with asyncio.TaskGroup() as games:
                    while order := await orders.get():
                        games.create_task(obey(*order))
                    raise asyncio.CancelledError
        finally:
            await venue.close()
