"""What the wire costs: a round trip on stdin, and the time to start."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import click

from bench.programs import TURNWIRE, peer

ENGINE = [TURNWIRE, "engine"]
BARE_PYTHON = [sys.executable, "-c", "import asyncio, msgpack"]
TRIPS = 5000


def round_trip(command: list[str]) -> float:
    """The median seconds from writing `name` to reading the whole reply."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        return statistics.median(_ask_name(process) for _ in range(TRIPS))


def first_reply(command: list[str]) -> float:
    started = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        _ask_name(process)
        return time.perf_counter() - started


def bare_start() -> float:
    started = time.perf_counter()
    subprocess.run(BARE_PYTHON, check=True)
    return time.perf_counter() - started


def _ask_name(process: "subprocess.Popen[bytes]") -> float:
    assert process.stdin and process.stdout
    started, reply = time.perf_counter(), b""
    os.write(process.stdin.fileno(), b"name\n")
    while not reply.endswith(b"\n\n"):
        reply += os.read(process.stdout.fileno(), 4096) or sys.exit("the engine has gone")
    return time.perf_counter() - started


def compare(title: str, ours: Callable[[], float], other: Callable[[], float], pairs: int) -> None:
    readings = [(ours(), other()) for _ in range(pairs + 1)][1:]
    ratios = sorted(a / b for a, b in readings)
    mine, theirs = (1e6 * statistics.median(side) for side in zip(*readings, strict=True))
    print(
        f"{title}: {mine:.1f} µs against {theirs:.1f} µs, "
        f"{statistics.median(ratios):.2f}× (from {ratios[0]:.2f} to {ratios[-1]:.2f})"
    )


@click.command(help=__doc__)
def main() -> None:
    trip, start = partial(round_trip, ENGINE), partial(first_reply, ENGINE)
    gnugo = [peer("gnugo"), "--mode", "gtp"]
    compare("round trip, beside GNU Go", trip, partial(round_trip, gnugo), 9)
    compare("first reply, beside a bare Python", start, bare_start, 21)


if __name__ == "__main__":
    main()
