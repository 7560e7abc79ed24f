"""Calling the methods of an object that lives in a child process of our own.

The parent starts a module with `Child.start`, and that module runs `serve`. Calls and their
answers are pickled over the child's stdin and stdout. What the child prints goes to stderr.
"""

import asyncio
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager, suppress
from itertools import count
from typing import Any, Self, cast
from weakref import WeakValueDictionary

from turnwire.engine.support import system
from turnwire.engine.support.stdio import Stdio
from turnwire.protocol.errors import TurnwireError

Notify = Callable[[Any], None]
"""Takes a message that the child sends unasked."""

_NOTICE = 0
"""The call number of such a message."""


class ChildLost(Exception):
    """The child has ended. The text says how, as in "exited with status 3"."""


class Child(asyncio.SubprocessProtocol):
    """One run of a child process, in a process group that dies with us."""

    def __init__(self, setup: object, notify: Notify | None) -> None:
        self.ending: str | None = None
        """How it ended, once it has."""
        self._setup, self._notify = setup, notify
        self._ended = asyncio.Event()
        self._messages = _MessageReader()
        self._numbers = count(_NOTICE + 1)
        self._waiting: dict[int, asyncio.Future[Any]] = {}

    @classmethod
    async def start(cls, module: str, setup: object, notify: Notify | None = None) -> Self:
        """Run a module, whose `serve` is given `setup`. Raises OSError."""
        child, command = cls(setup, notify), (sys.executable, "-P", "-m", module)
        await asyncio.get_running_loop().subprocess_exec(
            lambda: child, *command, stderr=None, **system.own_group()
        )
        return child

    async def call(self, method: str, *arguments: object) -> Any:
        """Await a method of the child's object. Raises its `TurnwireError`, or `ChildLost`.

        If this is cancelled, so is the method.
        """
        if self.ending:
            raise ChildLost(self.ending)
        number = next(self._numbers)
        self._waiting[number] = answer = asyncio.get_running_loop().create_future()
        self._send((number, method, arguments))
        try:
            return await answer
        except asyncio.CancelledError:
            self._waiting.pop(number, None)
            self._send((number, None, ()))
            raise

    async def close(self, seconds: float) -> None:
        """End its input, and kill it unless it leaves within so many seconds."""
        self._stdin.close()
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._ended.wait(), seconds)
        finally:
            self.kill()
        await self._ended.wait()

    def kill(self) -> None:
        if not self.ending:
            self.ending = "was killed"
            system.kill_group(self._transport.get_pid())

    # The event loop calls these.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        self._stdin = cast(asyncio.WriteTransport, self._transport.get_pipe_transport(0))
        system.adopt_group(self._transport.get_pid())
        self._send(self._setup)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        for number, value in self._messages.feed(data):
            if number == _NOTICE and self._notify:
                self._notify(value)
            elif (answer := self._waiting.pop(number, None)) and not answer.done():
                (answer.set_exception if isinstance(value, Exception) else answer.set_result)(value)

    def process_exited(self) -> None:
        self.kill()  # whatever it has started
        self.ending = system.describe_exit(self._transport.get_returncode() or 0)
        self._ended.set()
        self._transport.close()
        for answer in self._waiting.values():
            if not answer.done():
                answer.set_exception(ChildLost(self.ending))

    def _send(self, value: object) -> None:
        if not self._stdin.is_closing():
            self._stdin.write(_message(value))


async def serve(open_object: Callable[[Any, Notify], AbstractAsyncContextManager[object]]) -> None:
    """In the child: make the object from the parent's setup, and answer calls until it leaves."""

    def receive(data: bytes) -> None:
        for message in reader.feed(data):
            inbox.put_nowait(message)

    def leave() -> None:
        inbox.put_nowait(None)

    def notify(value: object) -> None:
        stdio.write(_message((_NOTICE, value)))

    async def answer(number: int, method: str, arguments: tuple[object, ...]) -> None:
        try:
            value = await getattr(target, method)(*arguments)
        except TurnwireError as error:  # the parent may not know a subclass
            value = TurnwireError(error.code, error.message)
        stdio.write(_message((number, value)))

    stdio, reader, inbox = Stdio(), _MessageReader(), asyncio.Queue[Any]()
    running = WeakValueDictionary[int, asyncio.Task[None]]()
    stdio.start(receive, leave, leave)
    if (setup := await inbox.get()) is None:
        return
    async with open_object(setup, notify) as target:
        with suppress(asyncio.CancelledError):
            async with asyncio.TaskGroup() as calls:
                while call := await inbox.get():
                    number, method, _ = call
                    if method:
                        running[number] = calls.create_task(answer(*call))
                    elif task := running.get(number):
                        task.cancel()
                raise asyncio.CancelledError


class _MessageReader:
    """Each message is a pickle, after four bytes that give its length."""

    def __init__(self) -> None:
        self._unread = bytearray()

    def feed(self, data: bytes) -> Iterator[Any]:
        unread = self._unread
        unread += data
        while len(unread) >= (end := 4 + int.from_bytes(unread[:4])):
            value = pickle.loads(unread[4:end])
            del unread[:end]
            yield value


def _message(value: object) -> bytes:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return len(data).to_bytes(4) + data
