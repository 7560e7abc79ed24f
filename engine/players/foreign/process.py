"""A child program on pipes. Every wait has a deadline, and its buffered output is bounded."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from math import inf
from time import monotonic
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from turnwire.engine.players.foreign.pipes import Pipes
from turnwire.engine.players.foreign.traffic import (
    RECEIVED,
    REMARK,
    STDERR,
    TrafficLog,
    Transcript,
)
from turnwire.engine.support import system
from turnwire.engine.support.alarm import Alarm
from turnwire.engine.support.processes.programs import find_program, program_name
from turnwire.engine.support.redaction import conceal_traffic, learn_secrets
from turnwire.engine.support.sandbox import Sandbox
from turnwire.protocol.errors import Code, TurnwireError, shown

if TYPE_CHECKING:
    from turnwire.engine.support.sandbox.confinement import Confinement

T = TypeVar("T")

STDERR_TAIL = 4096
_EXIT_SECONDS = 0.5
"""The longest wait for a program's last output and status, after the first sign of its end."""
_CONFINED_GRACE = 0.25
"""The longest wait for a confined program to exit by itself. It has nothing that it could save."""


class CannotStart(TurnwireError):
    """This machine could not start a program. No answer of a program can cause this error."""


class Launch(NamedTuple):
    """The working folder, environment, transcript and sandbox of a program."""

    folder: str | None = None
    environment: Mapping[str, str] = MappingProxyType({})
    """The variables that are added to our own."""
    transcript: Transcript | None = None
    sandbox: Sandbox | None = None
    """If there is one, the program is confined, and gets none of our own variables."""
    may_block: bool = False
    """Whether we may hold up the event loop for a quick answer, since no other clock runs on it."""


class Launched:
    """A mixin for an engine that is a program. Its owner may set `launch` before opening it."""

    launch = Launch()
    _process: "Process | None" = None
    """The program's latest run."""

    @property
    def breach(self) -> str | None:
        return self._process.breach if self._process else None


def breach_of(engine: object) -> str | None:
    """Says which limit an engine has passed, if it is a confined program that has passed one."""
    return engine.breach if isinstance(engine, Launched) else None


class Process(Pipes, asyncio.SubprocessProtocol):
    """One run of a program, in a process group of its own that dies with us.

    Read its output as lines, with `expect`, or give `on_data` to take the bytes. A confined
    program runs only during an `expect`, unless its owner takes the bytes and calls `set_awake`.
    """

    def __init__(
        self,
        command: str,
        launch: Launch = Launch(),  # noqa: B008
        *,
        on_data: Callable[[bytes], object] | None = None,
        on_exit: Callable[[TurnwireError], object] | None = None,
    ) -> None:
        super().__init__(launch.transcript)
        self.command = command
        self.name = shown(command, 200)
        """The name that error messages use."""
        self.pid = 0
        self.status: int | None = None
        """The exit status, once there is one. It is negative for a signal."""
        self._on_data = on_data
        self._on_exit = on_exit
        self._stderr = b""
        self._reader: tuple[Callable[[str], Any], asyncio.Future[Any]] | None = None
        self._awaited, self._allowed = "", 0.0
        self._alarm = Alarm(self._time_out, monotonic)
        self._killed = False
        self._loop = asyncio.get_running_loop()
        self._ended = asyncio.Event()
        self._launch = launch
        self._confinement: Confinement | None = None

    async def start(self) -> None:
        """Starts the program. Raises `not-found` or `bad-argument` if it cannot be run."""
        try:
            await (self._start_confined if self._launch.sandbox else self._start_plainly)()
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise CannotStart(Code.NOT_FOUND, f"cannot start {self.name}: {cause}") from None
        except asyncio.CancelledError:
            self.kill()
            raise

    async def _start_plainly(self) -> None:
        folder = self._launch.folder
        words = find_program(self.command, folder)
        environment = {k: v for k, v in os.environ.items() if not k.startswith("TURNWIRE_")}
        environment |= self._launch.environment
        learn_secrets(self.command, environment)
        await self._spawn(words, cwd=folder, env=environment)

    async def _start_confined(self) -> None:
        from turnwire.engine.support.sandbox.confinement import Confinement

        folder, environment, _, sandbox, _ = self._launch
        assert sandbox
        if not sandbox.home:  # A stranger must not choose words for us to hide.
            learn_secrets(self.command, environment)
        self._confinement = confinement = await Confinement.create(sandbox, self.kill)
        with confinement.starting(self.command, folder, environment) as (words, descriptors):
            await self._spawn(words, env={}, pass_fds=descriptors)
            confinement.adopt(self.pid)
        self.set_awake(bool(self._on_data))

    async def _spawn(self, words: list[str], **how: Any) -> None:
        how |= system.own_group()
        await self._loop.subprocess_exec(lambda: self, words[0], *words[1:], **how)

    def set_awake(self, is_awake: bool) -> None:
        """Lets a confined program run, or pauses it. This does nothing to any other program."""
        if self._confinement:
            (self._confinement.resume if is_awake else self._confinement.pause)()

    def close_input(self) -> None:
        if self.alive:
            self._stdin.close()

    async def expect(self, read: Callable[[str], T | None], seconds: float | None, what: str) -> T:
        """Passes each line, without its ending, to `read` until that returns a value or raises.

        Raises `engine-crash`, or `engine-timeout` with the program left running. `what` names the
        awaited answer in those errors. With no `seconds`, `shorten_deadline` must set the deadline.
        """
        answer: asyncio.Future[T] = self._loop.create_future()
        self._reader = read, answer
        self._awaited = what
        self._deliver()
        if self._ended.is_set() and not answer.done():
            answer.set_exception(self.crash())
        self._alarm.deadline = inf
        if seconds is not None:
            self.shorten_deadline(seconds)
        try:
            return await (self._while_awake(answer) if self._confinement else answer)
        finally:
            self._reader = None

    async def _while_awake(self, answer: Awaitable[T]) -> T:
        """Runs a confined program until it answers. Its answer is void if it passed a limit."""
        assert self._confinement
        try:
            self._confinement.resume()
            result = await answer
        finally:
            self._confinement.pause()
        if self.breach:
            raise self.crash()
        return result

    def shorten_deadline(self, seconds: float) -> None:
        """Limits the `expect` that is now waiting, if any, to this many more seconds."""
        deadline = monotonic() + seconds
        if deadline < self._alarm.deadline:
            self._allowed = seconds
            self._alarm.set(deadline)

    @property
    def stderr(self) -> str:
        """The end of what the program has written to stderr."""
        return self._stderr.decode(errors="replace")

    @property
    def breach(self) -> str | None:
        """Says which limit a confined program has passed, if it has passed one."""
        return self._confinement.breach if self._confinement else None

    def crash(self) -> TurnwireError:
        """Returns the `engine-crash` error that says how the program ended."""
        if self.breach:
            return TurnwireError(Code.ENGINE_CRASH, f"{self.name} {self.breach}")
        how = "stopped answering" if self.status is None else system.describe_exit(self.status)
        return TurnwireError(Code.ENGINE_CRASH, f"{self.name} {how}{self._stderr_summary()}")

    def kill(self) -> None:
        """Kills the program's whole process group at once."""
        self.alive = False
        if self.pid and not self._killed:
            self._killed = True
            system.kill_group(self.pid)
            self._loop.call_later(_EXIT_SECONDS, self._end)

    async def wait(self, seconds: float) -> bool:
        """Waits for the program to end, and returns whether it did so within this time."""
        self.set_awake(True)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._ended.wait()
        return self._ended.is_set()

    async def close(self, grace: float = 1.0) -> None:
        """Closes the program's input, gives it `grace` seconds to exit, and kills what is left."""
        try:
            if self.alive:
                self.close_input()
                await self.wait(min(grace, _CONFINED_GRACE) if self._confinement else grace)
        finally:
            self.kill()
        if self.pid:
            await self._ended.wait()
        if self._confinement:
            await self._confinement.close()

    # The event loop calls these.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        stdin, stdout, stderr = map(self._transport.get_pipe_transport, range(3))
        self._connect(stdin)
        if self._launch.may_block and not (self._confinement or system.IS_WINDOWS):
            self._deliver_at_once(cast(asyncio.ReadTransport, stdout))
            self._bypass_loop(stdout, stderr)
        self.pid = self._transport.get_pid()
        system.adopt_group(self.pid)
        if TrafficLog.default and not self._transcript:
            self._transcript = Transcript(f"{program_name(self.command)} {self.pid}")
        self._remark(f"started {self.command} as process {self.pid}")

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        data = bytes(data)  # Windows' event loop gives a bytearray, which the kernels refuse.
        if self._confinement and not self._confinement.may_print(len(data)):
            return
        if self._transcript:
            self._transcript.note(STDERR if fd == 2 else RECEIVED, data)
        if fd == 2:
            self._stderr = (self._stderr + data[-STDERR_TAIL:])[-STDERR_TAIL:]
            return
        if self._on_data:
            self._on_data(data)
            return
        self._keep(data)
        self._deliver()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == 1 and self.alive:
            self.alive = False
            self._loop.call_later(_EXIT_SECONDS, self.kill)  # Wait for its exit status first.

    def process_exited(self) -> None:
        self.status = self._transport.get_returncode()
        if self._confinement:
            self.status = self._confinement.note_exit(self.status or 0)
        self.kill()

    def connection_lost(self, exc: Exception | None) -> None:
        self._end()

    def _deliver_at_once(self, stdout: asyncio.ReadTransport) -> None:
        """Takes output as the loop reads it. A direct read could overtake a deferred callback."""
        protocol = stdout.get_protocol()
        vars(protocol)["data_received"] = partial(self.pipe_data_received, 1)
        stdout.set_protocol(protocol)  # uvloop looks the method up only here.

    def _deliver(self) -> None:
        if self._reader is None or self._reader[1].done():
            return
        read, answer = self._reader
        try:
            if (result := self._read_lines(read)) is not None:
                answer.set_result(result)
        except Exception as error:
            answer.set_exception(error)

    def _time_out(self) -> None:
        if self._reader and not self._reader[1].done():
            late = f"{self.name} did not send {self._awaited} within {self._allowed:.3g} s"
            error = TurnwireError(Code.ENGINE_TIMEOUT, late + self._stderr_summary())
            self._reader[1].set_exception(error)

    def _end(self) -> None:
        if self._ended.is_set():
            return
        self._ended.set()
        if self._confinement and self.status:
            self._confinement.note_crash(self.status, self.stderr)
        self._remark("killed" if self.status is None else system.describe_exit(self.status))
        self._transport.close()
        self._alarm.close()
        if self._reader and not self._reader[1].done():
            self._reader[1].set_exception(self.crash())
        if self._on_exit:
            self._on_exit(self.crash())

    def _remark(self, text: str) -> None:
        if self._transcript:
            self._transcript.note(REMARK, f"{text}\n".encode(errors="replace"))

    def _stderr_summary(self) -> str:
        lines = conceal_traffic(self.stderr).splitlines()
        tail = " | ".join(filter(None, map(str.strip, lines)))[-300:]
        return f"; its stderr ends: {shown(tail, 300)}" if tail else ""
