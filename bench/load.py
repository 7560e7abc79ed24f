"""A server under load, in a process of its own: memory a session, latency, and a soak."""

import asyncio
import random
import statistics
import sys
import time

import click

from bench.served import Session, server
from bench.soak import run_soak
from turnwire.engine import new_game
from turnwire.engine.support import event_loop
from turnwire.engine.support.system import raise_descriptor_limit
from turnwire.protocol.values import PASS

RULESETS = ("go", "belife", "chess", "five-elements")
_AT_ONCE = 50
_PROBES_A_SECOND = 200


def _random_moves(ruleset: str, plies: int) -> list[str]:
    """So many, or else as many as leave the game open."""
    game, dice = new_game(ruleset), random.Random(1)
    while len(game.history) < plies and not game.over:
        game.play(dice.choice([move for move in game.legal() if move != PASS] or [PASS]))
    return game.moves[: len(game.history) - game.over]


async def memory_a_session(ruleset: str, count: int, nodes: int, plies: int) -> float:
    """In KiB, from before the first session: so the searches' shared tables are counted too."""
    moves = " ".join(_random_moves(ruleset, plies))
    with server("serve", "--port", "0", "--ruleset", ruleset) as (process, urls):
        before, gate = process.memory_info().rss, asyncio.Semaphore(_AT_ONCE)

        async def search_and_stay() -> Session:
            async with gate:
                session = await Session.open(urls[0])
                if moves:
                    await session.ask(f"play-moves {moves}")
                await session.ask(f"genmove nodes={nodes}")
                return session

        sessions = await asyncio.gather(*(search_and_stay() for _ in range(count)))
        grown = process.memory_info().rss - before
        for session in sessions:
            await session.ask("name")
            session.writer.close()
        return grown / count / 1024


async def round_trips(ruleset: str, search: str | None, seconds: float) -> list[float]:
    """Milliseconds for `name`, while 8 other sessions repeat a search."""

    async def keep_searching(url: str, line: str) -> None:
        session = await Session.open(url)
        try:
            while True:
                await session.ask(line)
        finally:
            session.writer.transport.abort()

    with server("serve", "--port", "0", "--ruleset", ruleset) as (_, urls):
        others = [asyncio.create_task(keep_searching(urls[0], search)) for _ in range(8) if search]
        probe, times = await Session.open(urls[0]), []
        await asyncio.sleep(1)
        for _ in range(round(seconds * _PROBES_A_SECOND)):
            started = time.perf_counter()
            await probe.ask("name")
            times.append(1000 * (time.perf_counter() - started))
            await asyncio.sleep(1 / _PROBES_A_SECOND)
        probe.writer.close()
        for task in others:
            if not task.cancel():
                task.result()
        await asyncio.gather(*others, return_exceptions=True)
        return times


@click.group(help=__doc__)
def main() -> None:
    raise_descriptor_limit()


@main.command()
@click.option("--sessions", multiple=True, default=(1000, 10_000), show_default=True)
@click.option("--ruleset", "rulesets", multiple=True, default=RULESETS, show_default=True)
@click.option("--nodes", default=100, show_default=True)
@click.option("--plies", default=200, show_default=True, help="Played at random first.")
def memory(sessions: tuple[int, ...], rulesets: tuple[str, ...], nodes: int, plies: int) -> None:
    """Open sessions that have each searched. The target is under 300 KiB each."""
    for ruleset in rulesets:
        for count in sessions:
            each = event_loop.run(memory_a_session(ruleset, count, nodes, plies))
            click.echo(f"{ruleset:14} {count:6} sessions {each:7.1f} KiB each")


@main.command()
@click.option("--ruleset", "rulesets", multiple=True, default=("go", "chess"), show_default=True)
@click.option("--seconds", default=10.0, show_default=True)
def latency(rulesets: tuple[str, ...], seconds: float) -> None:
    """A cheap command while 8 others search. The target is a p99 under 20 ms."""
    for ruleset in rulesets:
        for search in (None, "reg_genmove time=1", "analyze"):
            times = event_loop.run(round_trips(ruleset, search, seconds))
            cuts = statistics.quantiles(times, n=100)
            figures = f"p50 {cuts[49]:6.2f}  p99 {cuts[98]:6.2f}  max {max(times):6.2f} ms"
            click.echo(f"{ruleset:8} {search or 'no search':20} {figures}")


@main.command()
@click.option("--seconds", default=600.0, show_default=True)
@click.option("--clients", default=16, show_default=True)
@click.option("--seed", default=1, show_default=True)
def soak(seconds: float, clients: int, seed: int) -> None:
    """Clients play, stall, send garbage and vanish, while engines are killed. Needs mosquitto."""
    if not event_loop.run(run_soak(seconds, clients, seed)):
        sys.exit(1)


if __name__ == "__main__":
    main()
