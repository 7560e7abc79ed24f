"""uvloop's event loop, with programs started by `subprocess` instead.

uvloop forks this process and runs Python in the copy. That can deadlock once the threads of JAX,
of ONNX Runtime or of a search are running. `subprocess` runs no Python before the program starts.
"""

import asyncio
import threading
from asyncio.base_subprocess import BaseSubprocessTransport
from collections.abc import Callable
from contextlib import ExitStack, suppress
from socket import socket, socketpair
from subprocess import PIPE, Popen
from typing import Any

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


class _Child(BaseSubprocessTransport):
    """asyncio's own transport, with a thread that waits for the program to exit."""

    def _start(self, args: Any, **how: Any) -> None:  # type: ignore[override]
        """Starts the program on socket pairs, as uvloop does. It would close a real pipe twice."""
        ours: dict[str, socket] = {}
        with ExitStack() as theirs:
            for stream in ("stdin", "stdout", "stderr"):
                if how[stream] == PIPE:
                    ours[stream], end = socketpair()
                    how[stream] = theirs.enter_context(end)
            try:
                self._proc = process = Popen(args, **how)
            except BaseException:
                for end in ours.values():
                    end.close()
                raise
        vars(process).update(ours)
        loop = self._loop

        def wait() -> None:
            status = process.wait()
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(self._process_exited, status)

        threading.Thread(target=wait, name="child", daemon=True).start()
