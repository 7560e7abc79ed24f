"""Programs that keep rules for us. They are asked from threads, so that they may crash or hang."""

import subprocess
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from turnwire.engine.support import system
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.lines import MAX_REPLY, too_long

ANSWER_SECONDS = 20.0
MOST_AT_ONCE = 8


class Sidecar:
    """One running program, which reads and writes lines."""

    def __init__(self, words: Sequence[str], what: str) -> None:
        try:
            self._process = subprocess.Popen(
                words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **system.own_group()
            )
        except OSError as error:
            raise TurnwireError(Code.NOT_FOUND, f"cannot start {what}: {error.strerror}") from None
        system.adopt_group(self._process.pid)
        self.holds: object = None
        """Its borrowers' note of the state that it is in."""

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def send(self, line: str) -> None:
        assert self._process.stdin
        self._process.stdin.write(line.encode() + b"\n")
        self._process.stdin.flush()

    def read(self) -> str:
        assert self._process.stdout
        line: bytes = self._process.stdout.readline(MAX_REPLY)
        if not line.endswith(b"\n"):
            raise too_long(MAX_REPLY) if len(line) == MAX_REPLY else EOFError
        return line.decode(errors="replace").rstrip("\r\n")

    def kill(self) -> None:
        system.kill_group(self._process.pid)

    def close(self) -> int:
        """Returns its exit status."""
        self.kill()
        with suppress(OSError), self._process:
            pass
        return self._process.wait()


class Sidecars:
    """Copies of one program, started as they are needed. One that fails is replaced."""

    def __init__(
        self, words: Sequence[str], what: str, greet: Callable[[Sidecar], object] | None = None
    ) -> None:
        self._words, self._what, self._greet = words, what, greet
        self._idle: list[Sidecar] = []
        self._room = threading.Semaphore(MOST_AT_ONCE)

    @contextmanager
    def borrow(self) -> Iterator[Sidecar]:
        """One for this thread alone, for `ANSWER_SECONDS`. Any error in the block ends it."""
        with self._room:
            waiting = self._take()
            sidecar, late = waiting or Sidecar(self._words, self._what), threading.Event()

            def give_up() -> None:
                late.set()
                sidecar.kill()

            timer = threading.Timer(ANSWER_SECONDS, give_up)
            timer.daemon = True
            try:
                timer.start()
                if self._greet and not waiting:
                    self._greet(sidecar)
                yield sidecar
            except (EOFError, OSError):
                fate = system.describe_exit(sidecar.close())
                if late.is_set():
                    message = f"{self._what} did not answer within {ANSWER_SECONDS:g} seconds"
                    raise TurnwireError(Code.LIMIT, message) from None
                raise TurnwireError(Code.INTERNAL, f"{self._what} {fate}") from None
            except BaseException:
                sidecar.close()
                raise
            finally:
                timer.cancel()
            self._idle.append(sidecar)

    def close(self) -> None:
        while sidecar := self._take():
            sidecar.close()

    def _take(self) -> Sidecar | None:
        with suppress(IndexError):
            while not (sidecar := self._idle.pop()).running:
                sidecar.close()
            return sidecar
        return None
