"""`turnwire report`"""

import asyncio
import json
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import click

from turnwire.cli.events import details, html, require_rules_of, save, save_page
from turnwire.clients.reports.document import Document, as_csv
from turnwire.clients.reports.event_report import Report
from turnwire.clients.tournament.feed import Event
from turnwire.clients.tournament.running.summary import plan_event
from turnwire.clients.tournament.store.event_store import EventStore, is_event
from turnwire.clients.tournament.store.sharing import SharedStore
from turnwire.clients.tuning.report import TuningReport
from turnwire.engine.support.event_loop import run
from turnwire.engine.support.system import on_signals
from turnwire.protocol.options import Option

_ELO = Option("an anchor's ELO", "float", minimum=-100_000, maximum=100_000)


def _read_anchors(_: click.Context, __: click.Parameter, pairs: Sequence[str]) -> dict[str, float]:
    anchors = {}
    for name, _equals, elo in (pair.rpartition("=") for pair in pairs):
        if not name.strip():
            raise click.BadParameter(f"{elo!r} is not NAME=ELO")
        anchors[name.strip()] = float(_ELO.read(elo))
    return anchors


@click.command("report")
@click.argument("file", type=Path)
@click.argument("more", nargs=-1, type=Path, metavar="[FILE]...")
@click.option(
    "--anchor",
    "anchors",
    metavar="NAME=ELO",
    multiple=True,
    callback=_read_anchors,
    help="Fix this player's rating. May be repeated.",
)
@html
@details
@click.option("--json", "as_json", is_flag=True, help="Print the standings as one JSON object.")
@click.option(
    "--csv",
    "sheet",
    is_flag=False,
    flag_value="-",
    metavar="[FILE]",
    help="Print the standings as CSV, or also write them to a file.",
)
@click.option(
    "--web-port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="Then show an event's games in the browser, until interrupted; 0 picks a port.",
)
def command(
    file: Path,
    more: tuple[Path, ...],
    anchors: dict[str, float],
    page: Path | None,
    details: bool,
    as_json: bool,
    sheet: str | None,
    web_port: int | None,
) -> None:
    """Report on an event, which may still be running, or rate the players of many files.

    The files may be events, arenas, PGN, SGF or JSON lines.
    """
    files, report = [file, *more], None
    if as_json and sheet == "-":
        raise click.UsageError("--json and --csv cannot both print; give --csv a FILE")
    is_one_event = not more and not anchors and is_event(file)
    if web_port is not None and not is_one_event:
        raise click.UsageError("--web-port shows one event, and no rating list")
    document: Callable[[], Document]
    with ExitStack() as stack:
        if not is_one_event:
            from turnwire.clients.reports.rating_list import RatingList  # slow to import

            ratings = RatingList(files, anchors)
            summary, document = ratings.summary, ratings.document
            for_page = partial(ratings.document, shared=not details)
        else:
            report = Report(store := stack.enter_context(EventStore.read(file)))
            summary, document = report.summary, report.document
            for_page = partial(_event_page, store if details else SharedStore(store))
            if web_port is not None:
                require_rules_of(store)
            if report.plan.tuning:
                tuning = TuningReport(store)
                summary, document = tuning.summary, tuning.document
        if page:
            save_page(page, for_page(), files)
        if sheet and sheet != "-":
            save(Path(sheet), "\ufeff" + _as_csv(summary), files)  # by which Excel knows UTF-8
        if sheet == "-":
            click.echo(_as_csv(summary).encode(errors="replace"), nl=False)
        elif as_json:
            click.echo(json.dumps(summary))
        else:
            document().print(sys.stdout)
    if report and web_port is not None:
        run(_show(report, web_port))


def _event_page(store: EventStore) -> Document:
    if store.plan.tuning:
        return TuningReport(store).document()
    return Report(store).document(plotted=True)


def _as_csv(summary: Event) -> str:
    keys = list(
        dict.fromkeys([*{"rank"} & summary["table"][0].keys(), "name", *summary["table"][0]])
    )
    return as_csv([keys, *([row[key] for key in keys] for row in summary["table"])])


async def _show(report: Report, port: int) -> None:
    from turnwire.cli.watch import watch_match

    interrupted = asyncio.Event()
    async with watch_match(report.store.path, "127.0.0.1", port) as page:
        page.listener(plan_event(report.plan))
        page.listener(report.summary)
        with on_signals(interrupted.set, "SIGINT", "SIGTERM"):
            click.echo(page.url)
            await interrupted.wait()
