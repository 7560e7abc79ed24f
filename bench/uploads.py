"""The delay of people's moves in an arena, while it builds uploads and plays uploaded bots."""

import asyncio
import gc
import os
import random
import statistics
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import click

from bench.arena import MOST_HEARING_MS
from bench.arena_games import seated
from bench.served import server
from turnwire.engine.support import event_loop

SETTINGS = """
[limits]
connections-per-address = 100000
[arena]
house = false
uploads = true
[arena.ladders.chess]
[arena.limits]
per-address = 100000
sign-ups = 100000
[arena.upload-limits]
uploads = 100000
rest = 0
"""
BOT = """
import random, sys, time
for line in sys.stdin:
    command, _, rest = line.strip().partition(" ")
    if command == "legal":
        legal = rest.split()
    elif command == "go":
        %s
        print("move", random.choice(legal), flush=True)
"""
DEEDS = {
    "bots that move at once": "pass",
    "bots that think": "until = time.time() + 0.5; all(time.time() < until for _ in iter(int, 1))",
    "bots that flood their output": "print('\\n' * 60_000)",
}
BUILD = 'build = "yes | head -c 1500000; for n in $(seq 200); do cat weights; done | cksum; false"'
BUILDS = "uploads of 15 MiB, whose builds flood their output and work hard"
_BOTS, _BUILDERS = 8, 2


async def submit(url: str, folder: Path, name: str) -> int:
    """Runs `turnwire submit` at a low priority, since a real one is on another machine."""
    line = ["nice", sys.executable, "-m", "turnwire.cli", "submit", url, str(folder)]
    env, quiet = os.environ | {"TURNWIRE_PASSWORD": "secret"}, subprocess.DEVNULL
    process = await asyncio.create_subprocess_exec(
        *line, "--name", name, env=env, stdout=quiet, stderr=quiet
    )
    try:
        return await process.wait()
    finally:
        with suppress(ProcessLookupError):
            process.kill()


async def keep_building(url: str, folder: Path, name: str) -> None:
    while True:
        await submit(url, folder, name)


async def measure(name: str, games: int, seconds: int) -> float:
    """Prints the delays under one kind of load, in an arena of its own, and returns the p99."""
    with tempfile.TemporaryDirectory() as temporary:
        (settings := Path(temporary, "arena.toml")).write_text(SETTINGS)
        (folder := Path(temporary, "bot")).mkdir()
        (folder / "main.py").write_text(BOT % DEEDS.get(name, "pass"))
        line = "arena", str(settings), "--port", "0", "--web-port", "0"
        with server(*line, log=subprocess.DEVNULL) as (_, urls):
            for number in range(_BOTS if name in DEEDS else 0):
                if await submit(urls[0], folder, f"bot{number}"):
                    raise click.ClickException("a bot was not entered")
            (folder / "bot.toml").write_text(BUILD)
            (folder / "weights").write_bytes(random.randbytes(15 << 20))
            names = [f"builder{n}" for n in range(_BUILDERS if name == BUILDS else 0)]
            builds = [asyncio.create_task(keep_building(urls[0], folder, one)) for one in names]
            async with seated(urls, games, 0, seconds + 1) as hall:
                await hall.play(games, seconds)
            for build in builds:
                build.cancel()
            await asyncio.gather(*builds, return_exceptions=True)
    delays = [move.delay_ms for move in hall.moves]
    median, p99 = statistics.median(delays), statistics.quantiles(delays, n=100)[98]
    click.echo(f"{median:9.1f} {p99:7.1f} {max(delays):7.1f}  {name}")
    return p99


@click.command(help=__doc__)
@click.option("--games", default=20, show_default=True, help="At once, each a move a second.")
@click.option("--seconds", type=click.IntRange(2, 100), default=20, show_default=True)
def main(games: int, seconds: int) -> None:
    gc.disable()  # This process's own pauses would pass for the arena's.
    click.echo(f"{games} games of people; ms from a move to the opponent")
    click.echo("   median     p99    most")
    loads = "no uploads", BUILDS, *DEEDS
    if max(event_loop.run(measure(name, games, seconds)) for name in loads) >= MOST_HEARING_MS:
        raise click.ClickException("a target was missed")


if __name__ == "__main__":
    main()
