"""`turnwire`, in a Python that has lost what Windows lacks, and says that it is Windows."""

import asyncio
import mmap
import os
import select
import signal
import subprocess
import sys

import click  # noqa: F401  As the standard library does, it chooses its system on import.

POSIX_MODULES = ["fcntl", "grp", "pty", "pwd", "readline", "resource", "termios", "tty", "uvloop"]
POSIX_NAMES = {
    mmap: ["MADV_DONTNEED", "MADV_HUGEPAGE", "MAP_ANONYMOUS", "MAP_PRIVATE", "PROT_READ"],
    os: [
        *("fchmod", "fork", "getloadavg", "getpgid", "getuid", "killpg", "mkfifo", "nice"),
        *("pread", "pwrite", "sched_getaffinity", "setpgid", "setsid", "sysconf", "uname"),
    ],
    select: ["poll"],
    signal: ["SIGALRM", "SIGCHLD", "SIGHUP", "SIGKILL", "SIGPIPE", "SIGSTOP", "SIGUSR1", "alarm"],
}


def unsupported(*arguments):
    raise NotImplementedError


def pretend():
    asyncio.new_event_loop().close()  # which chooses its system on first use
    sys.modules.update(dict.fromkeys(POSIX_MODULES))
    for module, names in POSIX_NAMES.items():
        for name in names:
            vars(module).pop(name, None)
    for name in ("add_reader", "add_writer", "remove_reader", "add_signal_handler"):
        setattr(asyncio.SelectorEventLoop, name, unsupported)
    subprocess.CREATE_NEW_PROCESS_GROUP = 0
    sys.platform = "win32"


if __name__ == "__main__":
    pretend()

    from turnwire.cli import main

    main()
