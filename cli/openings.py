import secrets
import sys

import click

from turnwire.cli.events import apply_flags, flags
from turnwire.clients.tournament.config.planning import make_book
from turnwire.clients.tournament.config.request import EventRequest
from turnwire.engine.records.formats import write_record
from turnwire.engine.support.event_loop import run


@click.command("openings")
@click.option("--count", type=click.IntRange(1, 10**7), default=100, show_default=True)
@flags("ruleset", "random-plies", "balance", "seed", "openings", "opening-plies", "shuffle")
def command(count: int, **settings: object) -> None:
    """Write a book of different openings to stdout.

    They are drawn as `match` would draw them.
    """
    request = EventRequest(values={"seed": secrets.randbelow(10**9), "games": count})
    apply_flags(request, settings, (), needed=["ruleset"])

    async def write() -> int:
        written = 0
        async for record in make_book(request.values).distinct_openings(count):
            sys.stdout.write(write_record(record, "moves"))
            written += 1
        return written

    if (written := run(write())) < count:
        click.echo(f"Found only {written} that differ; more --random-plies give more.", err=True)
