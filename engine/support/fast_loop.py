"""uvloop's event loop, with programs started by `subprocess` instead.

uvloop forks this process and runs Python in the copy. That can deadlock once the threads of JAX,
of ONNX Runtime or of a search are running. `subprocess` runs no Python before the program starts.
"""

import asyncio
import os
import threading
from asyncio.base_subprocess import BaseSubprocessTransport
from collections.abc import Callable
from contextlib import suppress
from subprocess import PIPE, Popen
from typing import IO, Any

import uvloop


class FastLoop(uvloop.Loop):
    async def subprocess_exec(  # type: ignore[override]
        self, protocol_factory: Callable[[], Any], *words: Any, **how: Any
    ) -> tuple[asyncio.SubprocessTransport, Any]:
        protocol, connected = protocol_factory(), self.create_future()
        how = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, "shell": False, "bufsize": 0, **how}
        child = _Child(self, protocol, words, waiter=connected, **how)
        try:
            await connected
        except BaseException:
            child.close()
            raise
        return child, protocol

    async def connect_read_pipe(self, protocol_factory: Callable[[], Any], pipe: Any) -> Any:
        return await super().connect_read_pipe(protocol_factory, _HandedOver(pipe))

    async def connect_write_pipe(self, protocol_factory: Callable[[], Any], pipe: Any) -> Any:
        return await super().connect_write_pipe(protocol_factory, _HandedOver(pipe))


class _HandedOver:
    """Stands in for a pipe. uvloop closes the descriptor itself, and then calls `close` as well."""

    def __init__(self, pipe: IO[bytes]) -> None:
        with pipe:
            self._descriptor = os.dup(pipe.fileno())

    def fileno(self) -> int:
        return self._descriptor

    def close(self) -> None:
        pass


class _Child(BaseSubprocessTransport):
    """asyncio's own transport, with a thread that waits for the program to exit."""

    def _start(self, args: Any, **how: Any) -> None:  # type: ignore[override]
        """Starts the program on pipes, which are quicker than uvloop's own socket pairs."""
        self._proc = process = Popen(args, **how)
        loop = self._loop

        def wait() -> None:
            status = process.wait()
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(self._process_exited, status)

        threading.Thread(target=wait, name="child", daemon=True).start()
