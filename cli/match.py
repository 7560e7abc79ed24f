import sys
from contextlib import AsyncExitStack
from typing import IO, Any

import click

from turnwire.cli import events
from turnwire.clients.reports.event.report import EventReport
from turnwire.clients.reports.progress import progress
from turnwire.clients.tournament.config.planning import make_plan
from turnwire.clients.tournament.config.request import EventRequest, PlayerRequest
from turnwire.clients.tournament.config.settings import SETTINGS
from turnwire.clients.tournament.feed import Feed, json_lines
from turnwire.clients.tournament.running.game_runner import open_game_runner
from turnwire.clients.tournament.running.manager import Manager
from turnwire.clients.tournament.store.event_store import EventStore


@click.command("match")
@click.argument("specs", nargs=-1, metavar="[FILE.toml] [SPEC]...")
@click.option(
    "--player",
    "descriptions",
    nargs=2,
    multiple=True,
    metavar="N WORDS",
    help='A name, a limit and options for the Nth player, or for all: --player 2 "name=SF '
    'time=1+0.01 hash=16".',
)
@events.flags(*SETTINGS)
def command(specs: tuple[str, ...], descriptions: events.Descriptions, **settings: object) -> None:
    """Run a match or a tournament. The same command again resumes it."""
    request = EventRequest()
    if specs and specs[0].lower().endswith(".toml") and not _is_spec(specs[0]):
        from turnwire.clients.tournament.config.toml_file import read_request

        request, specs = read_request(specs[0]), specs[1:]
    request.players += map(PlayerRequest, specs)
    events.apply_flags(request, settings, descriptions, needed=["ruleset", "out"])
    screen = sys.stderr if request.values.get("feed") == "-" else sys.stdout
    with EventStore.manage(request.values["out"]) as store:
        events.run_event(_manage(request, store, screen))
        click.echo(file=screen)
        report = EventReport(store)
        report.brief().print(screen)
        events.require_results(report)


def _is_spec(word: str) -> bool:
    """Returns whether a word begins with a scheme, which is longer than a drive letter."""
    scheme, colon, _ = word.partition(":")
    return bool(colon) and scheme.isalpha() and len(scheme) > 1


async def _manage(request: EventRequest, store: EventStore, screen: IO[str]) -> None:
    plan, book = make_plan(request, store.plan if store.begun else None)
    feed = Feed()
    manager = Manager(store, plan, book, feed, accept_changes=request.accepts_changes)
    async with AsyncExitStack() as stack:
        await _add_listeners(request.values, feed, stack, screen)
        runner, warnings = await stack.enter_async_context(
            open_game_runner(request.values, store, plan, manager.schedule.left, feed.move_listener)
        )
        events.warn(warnings)
        feed.listen(stack.enter_context(progress(screen, plan.names[0])), moves=False)
        await manager.run(runner, warnings)


async def _add_listeners(
    values: dict[str, Any], feed: Feed, stack: AsyncExitStack, screen: IO[str]
) -> None:
    if "://" in (target := values.get("feed", "")):
        from turnwire.clients.tournament.running.broker_feed import publish_feed

        feed.listen(await stack.enter_async_context(publish_feed(target)))
    elif target:
        feed.listen(stack.enter_context(json_lines(target)))
    if "web-port" in values:
        from turnwire.cli.match_page import serve_match_page

        page = serve_match_page(values["out"], values["web-port"], feed)
        click.echo(await stack.enter_async_context(page), file=screen)
