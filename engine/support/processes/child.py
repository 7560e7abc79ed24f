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
"""A function that takes a notification, which is a message that the child sends unasked."""

_NOTIFICATION = 0
"""The call number that marks a notification."""


class ChildLost(Exception):
    """The child process has ended. The text says how, as in "exited with status 3"."""


class Child(asyncio.SubprocessProtocol):
    """One run of a child process, in a process group that dies with this process."""

    def __init__(self) -> None:
        self.ending: str | None = None
        """How the process ended, or None while it runs."""
        self._notify: Notify | None = None
        self._ended = asyncio.Event()
        self._messages = _MessageReader()
        self._numbers = count(_NOTIFICATION + 1)
        self._waiting: dict[int, asyncio.Future[Any]] = {}

    @classmethod
    async def start(cls, module: str, setup: object, notify: Notify | None = None) -> Self:
        """Starts `python -m module`, and sends `setup` to its `serve`. Raises OSError."""
        child = await cls.spawn(module)
        child.set_up(setup, notify)
        return child

    @classmethod
    async def spawn(cls, module: str, *arguments: str) -> Self:
        """Does the first half of `start`. The child then imports, and waits for `set_up`."""
        child, command = cls(), (sys.executable, "-P", "-m", module, *arguments)
        await asyncio.get_running_loop().subprocess_exec(
            lambda: child, *command, stderr=None, **system.own_group()
        )
        return child

    def set_up(self, setup: object, notify: Notify | None) -> None:
        self._notify = notify
        self._send(setup)

    async def call(self, method: str, *arguments: object) -> Any:
        """Calls a method of the child's object. Raises its `TurnwireError`, or `ChildLost`.

        Cancelling the call also cancels the method in the child.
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
        """Closes the child's input, and kills it if it has not exited within `seconds`."""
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

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        for number, value in map(pickle.loads, self._messages.feed(data)):
            if number == _NOTIFICATION and self._notify:
                self._notify(value)
            elif (answer := self._waiting.pop(number, None)) and not answer.done():
                (answer.set_exception if isinstance(value, Exception) else answer.set_result)(value)

    def process_exited(self) -> None:
        self.kill()  # this ends any programs that the child has started
        self.ending = system.describe_exit(self._transport.get_returncode() or 0)
        self._ended.set()
        self._transport.close()
        for answer in self._waiting.values():
            if not answer.done():
                answer.set_exception(ChildLost(self.ending))

    def _send(self, value: object) -> None:
        if not self._stdin.is_closing():
            self._stdin.write(_message(value))


class RestartingChild:
    """A `Child` that is started by its first call, and by the first call after it has ended."""

    def __init__(
        self,
        module: str,
        make_setup: Callable[[], object],
        notify: Notify | None = None,
        spare: Child | None = None,
    ) -> None:
        """A `spare` is a run of the module that has been spawned, but not set up."""
        self.open_calls = 0
        self._module, self._make_setup, self._notify = module, make_setup, notify
        self._child = spare
        if spare:
            spare.set_up(make_setup(), notify)
        self._starting = asyncio.Lock()

    async def call(self, method: str, *arguments: object) -> Any:
        """Calls `Child.call`, once. Also raises OSError if the process cannot be started."""
        self.open_calls += 1
        try:
            async with self._starting:
                if self._child is None or self._child.ending:
                    self._child = await Child.start(self._module, self._make_setup(), self._notify)
            return await self._child.call(method, *arguments)
        finally:
            self.open_calls -= 1

    async def close(self, seconds: float) -> None:
        if self._child:
            await self._child.close(seconds)


async def serve(open_object: Callable[[Any, Notify], AbstractAsyncContextManager[object]]) -> None:
    """Runs in the child. Opens the object with the parent's setup, and answers calls to it.

    Returns when the parent closes the child's input, after cancelling any unfinished calls. Any
    exception but a `TurnwireError` ends the child, with a traceback on stderr.
    """

    def receive(data: bytes) -> None:
        for message in reader.feed(data):
            inbox.put_nowait(message)

    def leave() -> None:
        inbox.put_nowait(None)

    def notify(value: object) -> None:
        stdio.write(_message((_NOTIFICATION, value)))

    async def answer(number: int, method: str, arguments: tuple[object, ...]) -> None:
        try:
            value = await getattr(target, method)(*arguments)
        except TurnwireError as error:  # the parent may not know a subclass
            value = TurnwireError(error.code, error.message)
        stdio.write(_message((number, value)))

    stdio, reader, inbox = Stdio(), _MessageReader(), asyncio.Queue[bytearray | None]()
    running = WeakValueDictionary[int, asyncio.Task[None]]()
    stdio.start(receive, leave, leave)
    if (setup := await inbox.get()) is None:
        return
    async with open_object(pickle.loads(setup), notify) as target:
        with suppress(asyncio.CancelledError):
            async with asyncio.TaskGroup() as calls:
                while message := await inbox.get():
                    number, method, arguments = pickle.loads(message)
                    if method:
                        running[number] = calls.create_task(answer(number, method, arguments))
                    elif task := running.get(number):  # a call with no method is a cancellation
                        task.cancel()
                raise asyncio.CancelledError


class _MessageReader:
    """Splits a stream into messages. Each is a pickle, after four bytes that give its length."""

    def __init__(self) -> None:
        self._unread = bytearray()

    def feed(self, data: bytes) -> Iterator[bytearray]:
        unread = self._unread
        unread += data
        while len(unread) >= (end := 4 + int.from_bytes(unread[:4])):
            message = unread[4:end]
            del unread[:end]
            yield message


def _message(value: object) -> bytes:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return len(data).to_bytes(4) + data
