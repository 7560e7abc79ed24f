"""Serves the data that the tournament's page shows in the browser.

The standings and the running games come from the tournament's feed, and are kept in memory.
Finished games are read from the event file when the page asks for them, each with the view of
every position, so that the page can still replay them once the server has stopped.
"""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice
from math import ceil
from pathlib import Path
from time import monotonic
from typing import TypeVar

from aiohttp import web

from turnwire.clients.replays.packing import pack, with_views
from turnwire.clients.tournament.feed import FeedEvent
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.clients.web.pages import HEADERS, add_page
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.native.fields import Fields

T = TypeVar("T")
Query = Callable[[EventStore, int], T]
"""Reads the page of results, or the game, that has a number."""

_MAX_BOARDS = 12
_PAGE_GAMES = 50
_MAX_LLR_POINTS = 400
_COPY_SHARE = 0.03
"""At its end, a match spends this share of its running time on copying games to open pages."""
_LEAST_COPIES = 50
"""However short a match was, so many of its games are copied."""
_MOST_COPY_SECONDS = 10
_CLOSING_SECONDS = 2
"""A page that is still loading when a match ends has this long to finish."""


class _RunningGame:
    """A game in progress. Its moves are read only when a page asks for it."""

    def __init__(self, start: FeedEvent) -> None:
        own = {"moves": list(start["moves"]), "clocks": dict(start.get("clocks") or {})}
        self._state: FeedEvent = start | own | {"notes": {}}
        self.unread: list[bytes] = []
        """The feed's `move` lines that have come since the last call of `state`."""

    def state(self) -> FeedEvent:
        state, lines, self.unread = self._state, b"".join(self.unread).splitlines(), []
        for event in map(json.loads, lines):
            state["moves"].append(event["move"])
            state["notes"][event["player"]] = event
            if event.get("clock") is not None:
                state["clocks"][event["player"]] = event["clock"]
        return state


class MatchPage:
    """Keeps the latest state of a tournament, and sends it to each browser that asks.

    Browsers poll for the whole state, and nothing is pushed to them until the end. So a slow
    browser cannot delay the games, and its next poll brings it up to date.
    """

    def __init__(self, store: Path) -> None:
        self._store = store
        self._plan: FeedEvent | None = None
        self._standings: FeedEvent | None = None
        self._running: dict[int, _RunningGame] = {}
        self._llr_series: list[tuple[int, float]] = []
        """Each point is a number of games, and the SPRT's log-likelihood ratio after them."""
        self._began = monotonic()
        self._has_played = False
        self._open_pages: dict[web.WebSocketResponse, asyncio.Event] = {}
        """Each open page's socket, and the event that is set when the page closes it."""

    def listener(self, event: FeedEvent) -> None:
        """Updates the state with one event from the tournament's feed."""
        match event["event"]:
            case "plan":
                self._plan = event
            case "start":
                self._running[event["game"]] = _RunningGame(event)
            case "moves" if game := self._running.get(event["game"]):
                game.unread.append(event["lines"])
            case "result":
                self._running.pop(event["game"], None)
                self._has_played = True
            case "standings":
                self._standings = event
                self._add_llr(event)

    async def hand_over(self) -> None:
        """Sends any open pages the final state, and then the latest games for a short while."""
        if not (self._open_pages and self._has_played):
            return
        with suppress(TimeoutError, TurnwireError):
            async with asyncio.timeout(_MOST_COPY_SECONDS):
                await self._send("live", self._state())
                await self._send_games()
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSING_SECONDS):
                await self._send(None, None)
                await asyncio.gather(*(closed.wait() for closed in self._open_pages.values()))

    def add_routes(self, app: web.Application) -> None:
        """Adds the page at `/`, and its data. The caller must add `/ws`, which the boards need."""
        add_page(app, "match")
        app.router.add_get("/match/live", self._live)
        app.router.add_get("/match/results/{number:[0-9]{1,9}}", partial(self._answer, _results))
        app.router.add_get("/match/games/{number:[0-9]{1,15}}", partial(self._answer, _replay))
        app.router.add_get("/match/ending", self._ending)
        app.on_shutdown.append(self._close_sockets)

    def _add_llr(self, standings: FeedEvent) -> None:
        """Adds a point to the SPRT's plot. If there are too many, keeps evenly spaced points."""
        llr = (standings.get("sprt") or {}).get("llr")
        if llr is not None:
            self._llr_series.append((standings["played"], llr))
        if len(self._llr_series) > _MAX_LLR_POINTS:
            step = 2 * (self._llr_series[-1][0] - self._llr_series[0][0]) // _MAX_LLR_POINTS + 1
            last_of_each_step = {point[0] // step: point for point in self._llr_series}
            self._llr_series = list(last_of_each_step.values())

    def _state(self) -> object:
        return {
            "plan": self._plan,
            "standings": self._standings,
            "trail": self._llr_series,
            "running": len(self._running),
            "boards": [game.state() for game in islice(self._running.values(), _MAX_BOARDS)],
            "page_games": _PAGE_GAMES,
        }

    async def _send_games(self) -> None:
        """Sends each page of results and then its games, latest first, until the time is up."""
        assert self._standings
        now, sent = monotonic(), 0
        deadline = now + _COPY_SHARE * (now - self._began)
        stored = self._standings["played"] + self._standings["void"]
        for page in reversed(range(ceil(stored / _PAGE_GAMES))):
            results = await self._read(_results, page)
            await self._send(f"results/{page}", results)
            for number in (result["game"] for result in reversed(results)):
                if not self._open_pages or (sent >= _LEAST_COPIES and monotonic() > deadline):
                    return
                await self._send(f"games/{number}", await self._read(_replay, number))
                sent += 1

    async def _send(self, path: str | None, reply: object) -> None:
        """Gives each open page the reply to a path under `/match/`. No path marks the end."""
        text = json.dumps([path, reply])
        for socket in list(self._open_pages):
            with suppress(ConnectionError):
                await socket.send_str(text)

    async def _live(self, request: web.Request) -> web.Response:
        return web.json_response(self._state(), headers=HEADERS)

    async def _ending(self, request: web.Request) -> web.WebSocketResponse:
        """Holds a page's socket for `hand_over`. The page closes it when it needs nothing more."""
        socket = web.WebSocketResponse(timeout=_CLOSING_SECONDS)
        await socket.prepare(request)
        self._open_pages[socket] = asyncio.Event()
        try:
            await socket.receive()
        finally:
            self._open_pages.pop(socket).set()
        return socket

    async def _close_sockets(self, app: web.Application) -> None:
        await asyncio.gather(*(socket.close() for socket in self._open_pages))

    async def _answer(self, query: Query[object], request: web.Request) -> web.Response:
        try:
            reply = await self._read(query, int(request.match_info["number"]))
        except TurnwireError as error:
            raise web.HTTPServiceUnavailable(text=error.message, headers=HEADERS) from None
        return web.json_response(reply, headers=HEADERS)

    async def _read(self, query: Query[T], number: int) -> T:
        """Runs a query on the event file in a thread."""

        def read() -> T:
            with EventStore.read(self._store) as store:
                return query(store, number)

        return await asyncio.to_thread(read)


def _results(store: EventStore, page: int) -> list[Fields]:
    results = store.results(page * _PAGE_GAMES, _PAGE_GAMES)
    return [result.as_json() | {"leg": result.fixture.leg} for result in results]


def _replay(store: EventStore, number: int) -> Fields | None:
    if not (game := store.game(number)):
        return None
    return game.as_json() | {"replay": pack(with_views(game.record, f"Game {number}"))}
