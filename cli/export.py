"""`turnwire export`"""

import sys

import click

from turnwire.clients.tournament.export import records
from turnwire.clients.tournament.store import Store
from turnwire.engine.records.formats import write_record


@click.command("export")
@click.argument("file")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["pgn", "sgf", "jsonl"], case_sensitive=False),
    help="[the one that the ruleset's players expect]",
)
def command(file: str, format_name: str | None) -> None:
    """Write an event's games to stdout, in UTF-8. It may still be running."""
    stdout = sys.stdout.buffer
    with Store.read(file) as store:
        for record in records(store):
            stdout.write(write_record(record, format_name).encode(errors="replace"))
    stdout.flush()
