"""The steps of a match that are the same from the command line and from Python."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from functools import partial
from math import inf
from pathlib import Path
from typing import IO, Any

from turnwire.clients.reports.progress import progress
from turnwire.clients.tournament.config.planning import make_plan
from turnwire.clients.tournament.config.request import EventRequest
from turnwire.clients.tournament.feed import Feed, json_lines
from turnwire.clients.tournament.running.game_runner import open_game_runner, with_default_cores
from turnwire.clients.tournament.running.manager import Manager
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.clients.tournament.store.reseating import reseat_submissions
from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol.errors import Code, TurnwireError

PageServer = Callable[[Path, int, Feed], AbstractAsyncContextManager[str]]
"""Serves the live page of an event's file and feed on a port, and yields its URL."""


async def run_match(
    request: EventRequest,
    store: EventStore,
    screen: IO[str],
    warn: Callable[[list[str]], None],
    serve_page: PageServer | None = None,
) -> None:
    """Plays the games that the store still lacks, and shows their progress on the `screen`."""
    if "web-port" in request.values and not serve_page:
        raise TurnwireError(Code.UNSUPPORTED, "only the command `turnwire match` has a live page")
    stored = store.plan if store.begun else None
    if "submissions" in request.values:
        from turnwire.clients.tournament.config.submissions import enter_submissions

        await enter_submissions(request, store.path, stored, partial(_say, screen))
    # Planning may fetch a commit, and Ctrl-C must work meanwhile.
    plan, book = await run_in_thread(partial(make_plan, request, stored), "planning", inf)
    if stored and "submissions" in request.values:
        warn(reseat_submissions(store, plan))
    feed = Feed()
    manager = Manager(store, plan, book, feed, accept_changes=request.accepts_changes)
    async with AsyncExitStack() as stack:
        await _add_listeners(request.values, feed, stack)
        if serve_page:
            page = serve_page(request.values["out"], request.values["web-port"], feed)
            _say(screen, await stack.enter_async_context(page))
        games = manager.schedule.left
        values = with_default_cores(request.values, plan, games)
        runner, warnings = await stack.enter_async_context(
            open_game_runner(values, store, plan, games, feed.move_listener)
        )
        warn(warnings)
        feed.listen(stack.enter_context(progress(screen, plan.names[0])), moves=False)
        await manager.run(runner, warnings)


def _say(screen: IO[str], line: str) -> None:
    print(line, file=screen, flush=True)


async def _add_listeners(values: dict[str, Any], feed: Feed, stack: AsyncExitStack) -> None:
    if "://" in (target := values.get("feed", "")):
        from turnwire.clients.tournament.running.broker_feed import publish_feed

        feed.listen(await stack.enter_async_context(publish_feed(target)))
    elif target:
        feed.listen(stack.enter_context(json_lines(target)))
