"""Everything that differs between POSIX and Windows."""

import asyncio
import os
import shlex
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, Literal

SignalName = Literal["SIGINT", "SIGTERM", "SIGHUP"]

_M_MMAP_THRESHOLD = -3
_is_batch = threading.Event()


def split_command(command: str) -> list[str]:
    """Splits a command into words, as the system's shell does. Raises `ValueError`."""
    if sys.platform == "win32":
        return [word.strip('"') for word in shlex.split(command, posix=False)]
    return shlex.split(command)


def own_group() -> dict[str, Any]:
    """Returns the `Popen` arguments that make a child the leader of a new process group."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def adopt_group(leader: int) -> None:
    """Makes a child's whole group die with us, however we die, until `kill_group` is called."""
    if sys.platform != "win32":
        _reaper.add(leader)
    if sys.platform == "linux" and _is_batch.is_set():
        with suppress(OSError):
            os.sched_setscheduler(leader, os.SCHED_OTHER, os.sched_param(0))


def kill_group(leader: int) -> None:
    """Kills a child that was started with `own_group`, and everything that it started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True)
        return
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
    _reaper.discard(leader)


def describe_exit(status: int) -> str:
    """Says how a child ended, such as "exited with status 1"."""
    if status >= 0:
        return f"exited with status {status}"
    with suppress(ValueError):
        return f"was killed by {signal.Signals(-status).name}"
    return f"was killed by signal {-status}"


@contextmanager
def on_signals(callback: Callable[[], object], *names: SignalName) -> Iterator[None]:
    """Calls back on the running loop when one of these signals arrives inside the block.

    A signal that the system lacks is skipped. Off the main thread, all are.
    """
    loop = asyncio.get_running_loop()
    is_main = threading.current_thread() is threading.main_thread()
    with ExitStack() as restore:
        for number in (getattr(signal, name) for name in names if hasattr(signal, name)):
            if not is_main:
                break
            try:
                loop.add_signal_handler(number, callback)
                restore.callback(loop.remove_signal_handler, number)
            except NotImplementedError:
                before = signal.signal(number, lambda *_: loop.call_soon_threadsafe(callback))
                restore.callback(signal.signal, number, before)
        yield


def raise_descriptor_limit(wanted: int = 65536) -> int:
    """Allows up to `wanted` open files and sockets, and returns how many are allowed."""
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return wanted
    target = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    while target > soft:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (target, hard))
            return target
        target //= 2  # macOS has a ceiling below its hard limit
    return soft


def usable_cores() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


CAN_PIN = sys.platform == "linux"


def pin(cores: Iterable[int]) -> None:
    """Keeps the calling thread, and all that it starts, on these cores. Only Linux can do this."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, cores)


def use_batch_scheduling() -> None:
    """Makes this process wait for a free core when it wakes, instead of taking an engine's.

    The groups that it adopts keep the usual scheduling. Only Linux can do this.
    """
    if sys.platform == "linux" and os.sched_getscheduler(0) == os.SCHED_OTHER:
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
            _is_batch.set()


def confine(most_bytes: int) -> None:
    """Limits this process's memory, where the system can, and stops a crash leaving a core file."""
    if sys.platform != "win32":
        import resource

        for kind, most in {resource.RLIMIT_CORE: 0, resource.RLIMIT_AS: most_bytes}.items():
            with suppress(ValueError, OSError):
                resource.setrlimit(kind, (most, most))


def lower_thread_priority(steps: int) -> None:
    """Lowers the priority of the calling thread and those that it starts, on Linux only."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(steps)


def raise_in_thread(thread: int, exception: type[BaseException]) -> None:
    """Makes a thread raise this exception when it next runs Python. Only CPython can do this."""
    import ctypes

    with suppress(AttributeError):
        raise_later = ctypes.pythonapi.PyThreadState_SetAsyncExc
        raise_later(ctypes.c_ulong(thread), ctypes.py_object(exception))


def is_importing(thread: int) -> bool:
    frame = sys._current_frames().get(thread)
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None


def return_big_blocks() -> None:
    """Makes freed blocks of a MiB or more go back to the system. glibc would keep up to 32 MiB."""
    _tell_glibc("mallopt", _M_MMAP_THRESHOLD, 1 << 20)


def trim_heap() -> None:
    """Gives free pages back to the system, where the C library can."""
    _tell_glibc("malloc_trim", 0)


def _tell_glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        import ctypes

        with suppress(OSError):
            getattr(ctypes.CDLL("libc.so.6"), function)(*arguments)


class _ChildReaper:
    """A shell that outlives us just long enough to kill our children's groups.

    It reads the list of groups from a pipe, which closes even on `kill -9`. Linux's
    parent-death signal would miss an engine that a script had started.
    """

    _SCRIPT = (
        "trap '' HUP INT TERM; while read -r line; do groups=$line; done; "
        "for group in $groups; do kill -s KILL -- -$group; done"
    )

    def __init__(self) -> None:
        self._groups: set[int] = set()
        self._shell: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def add(self, group: int) -> None:
        with self._lock:
            self._groups.add(group)
            if self._shell is None or self._shell.poll() is not None:
                self._shell = self._start()
            self._tell()

    def discard(self, group: int) -> None:
        with self._lock:
            self._groups.discard(group)
            self._tell()
            if self._shell and not self._groups:
                self._shell.kill()
                self._shell.communicate()
                self._shell = None

    def _start(self) -> subprocess.Popen[bytes] | None:
        try:
            return subprocess.Popen(
                ["/bin/sh", "-c", self._SCRIPT],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={},
                **own_group(),
            )
        except OSError:
            return None  # Without a shell, children still see their input end.

    def _tell(self) -> None:
        if self._shell and self._shell.stdin:
            with suppress(OSError):
                self._shell.stdin.write(" ".join(map(str, self._groups)).encode() + b"\n")


_reaper = _ChildReaper()
