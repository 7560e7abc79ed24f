import sys
from typing import IO

import click

from turnwire.cli import events, options
from turnwire.clients.matches.starting import early_workers, request_for
from turnwire.clients.tournament.config.request import EventRequest
from turnwire.clients.tournament.config.settings import SETTINGS
from turnwire.clients.tournament.store.event_store import EventStore


@click.command("match")
@click.argument("specs", nargs=-1, metavar="[FILE.toml] [SPEC]...")
@options.player()
@events.flags(*SETTINGS)
def command(specs: tuple[str, ...], descriptions: events.Descriptions, **settings: object) -> None:
    """Run a match or a tournament. The same command again resumes it."""
    request = request_for(specs)
    events.apply_flags(request, settings, descriptions, needed=["ruleset", "out"])
    screen = sys.stderr if request.values.get("feed") == "-" else sys.stdout
    with EventStore.manage(request.values["out"]) as store:
        events.run_event(_play(request, store, screen))
        from turnwire.clients.reports.event.report import EventReport

        click.echo(file=screen)
        report = EventReport(store)
        report.brief().print(screen)
        events.require_results(report)


async def _play(request: EventRequest, store: EventStore, screen: IO[str]) -> None:
    """Imports what is slow to import only once the workers have begun their own imports."""
    async with early_workers(request.values):
        from turnwire.clients.matches.run import run_match

        serve_page = None
        if "web-port" in request.values:
            from turnwire.cli.match_page import serve_match_page

            serve_page = serve_match_page
        await run_match(request, store, screen, events.warn, serve_page)
