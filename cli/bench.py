"""`turnwire bench`"""

import click

from turnwire.clients.bench import measure
from turnwire.engine.support import event_loop


@click.command("bench")
@click.option("--threads", type=click.IntRange(1, 128), default=1, show_default=True)
def command(threads: int) -> None:
    """Measure each search's speed. On one thread, the node count is always the same."""
    event_loop.run(_print_readings(threads))


async def _print_readings(threads: int) -> None:
    click.echo(f"{'ruleset':<38}{'nodes':>10}{'seconds':>9}{'nodes/s':>11}  first moves")
    total = 0
    async for ruleset, nodes, seconds, moves in measure(threads):
        rate = nodes / max(seconds, 1e-9)
        click.echo(f"{ruleset:<38}{nodes:>10}{seconds:>9.2f}{rate:>11.0f}  {' '.join(moves[:4])}")
        total += nodes
    click.echo(f"Nodes searched: {total}")
