"""Times every command, page and interface beside a peer or a floor, and prints Markdown.

With FILTER, only the rows whose names hold that text are run. Ordo must be on the PATH.
"""

import os
import tempfile
from contextlib import chdir
from pathlib import Path

import click

from bench.survey import commands, interfaces, pages, servers
from bench.survey.rows import heading, measure

TABLES = {
    "Command": [*servers.ROWS, *commands.ROWS],
    "Interface": interfaces.ROWS,
    "Page": pages.ROWS,
}


@click.command(help=__doc__)
@click.argument("text", metavar="[FILTER]", default="")
@click.option("--seconds", default=0.5, help="Repeat each size for so long, up to five times.")
@click.option("--keep", type=Path, help="A folder in which the inputs stay for the next run.")
def main(text: str, seconds: float, keep: Path | None) -> None:
    for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):  # Users have neither set.
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as scratch, chdir(keep or scratch):
        for title, rows in TABLES.items():
            if chosen := [row for row in rows if text.lower() in f"{title} {row.name}".lower()]:
                click.echo(heading(title))
                for row in chosen:
                    click.echo("\n".join(measure(row, seconds)))
                click.echo()


if __name__ == "__main__":
    main()
