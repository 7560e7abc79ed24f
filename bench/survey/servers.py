"""The rows of the servers' starts, and of the commands that need a server."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import psutil

from bench.survey.rows import Row, Timer
from bench.survey.running import imports, run, words_of

ARENA = "turnwire arena arena.toml --port 0 --web-port 0"
_WEB = imports("aiohttp.web, click")


@contextmanager
def started(command: str, size: int = 0) -> "Iterator[subprocess.Popen[bytes]]":
    """Runs a command in the background, with pipes to its stdin and stdout."""
    pipe, words = subprocess.PIPE, words_of(command, size)
    with subprocess.Popen(words, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


def first_words(process: "subprocess.Popen[bytes]") -> list[str]:
    """Waits for a program's first output, which in a server is its addresses."""
    assert process.stdout
    if not (output := os.read(process.stdout.fileno(), 4096)):
        raise SystemExit(f"{process.args!r} failed")
    return output.decode().split()


def web_address(process: "subprocess.Popen[bytes]") -> str:
    """Waits until a program has printed the address of its pages."""
    while not (urls := [word for word in first_words(process) if word.startswith("http://")]):
        pass
    return urls[0]


def _start(command: str) -> Timer:
    """Returns a timer of a program's processor time, up to its first output."""

    def timer(size: int) -> float:
        with started(command, size) as process:
            assert process.stdin
            os.write(process.stdin.fileno(), b"name\n")
            first_words(process)
            return sum(psutil.Process(process.pid).cpu_times()[:2])

    return timer


def _in_arena(command: str, *, flags: str = "", opponent: str = "") -> Timer:
    """Returns a timer of a client's command, whose `URL` stands for a new arena's address."""

    def timer(size: int) -> float:
        with ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory(dir="."))
            arena = stack.enter_context(started(f"{ARENA} --db {folder}/new.db {flags}"))
            url = first_words(arena)[0]
            if opponent:
                stack.enter_context(started(opponent.replace("URL", url)))
            return run(command.replace("URL", url))(size)

    return timer


_JOIN = "turnwire join URL --engine random --password-file password --name"

ROWS = [
    Row("`engine`, to its first reply", 0, "", _start("turnwire engine"),
        imports("asyncio, msgpack")),
    Row("`serve`, until it listens", 0, "", _start("turnwire serve --port 0 --web-port 0"), _WEB),
    Row("`host`, until it listens", 10, "bots", _start("turnwire host bots.toml"), _WEB),
    Row("`arena`, until it listens", 2000, "games", _start(f"{ARENA} --db arena.db"), _WEB),
    Row("`join` with `random`", 1, "games",
        _in_arena(f"{_JOIN} one --games {{N}}", opponent=f"{_JOIN} other"),
        imports("asyncio, click")),
    Row("`submit`", 1000, "KiB",
        _in_arena("turnwire submit URL submission --password-file password --name one",
                  flags="--uploads"),
        imports("asyncio, click")),
]  # fmt: skip
