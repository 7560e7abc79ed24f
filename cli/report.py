"""`turnwire report`"""

import json
import sys
from pathlib import Path

import click

from turnwire.clients.tournament.page import write_page
from turnwire.clients.tournament.report import Report
from turnwire.clients.tournament.store import Store


@click.command("report")
@click.argument("file")
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write one self-contained page, with plots.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the standings as one JSON object.")
def command(file: str, html: Path | None, as_json: bool) -> None:
    """Print an event's standings and crosstable. It may still be running."""
    with Store.read(file) as store:
        report = Report(store)
        if html:
            _save(html, write_page(report), store.path)
        if as_json:
            click.echo(json.dumps(report.summary))
        else:
            report.print(sys.stdout)


def _save(path: Path, page: str, event: Path) -> None:
    if path.exists() and path.samefile(event):
        raise click.UsageError(f"the page would overwrite the event in {event}")
    try:
        path.write_text(page, encoding="utf-8", errors="replace")
    except OSError as error:
        raise click.ClickException(f"cannot write {path}: {error.strerror}") from None
