"""The server's side of the tournament page: the games being played, and those in the store."""

import asyncio
import time
from collections.abc import Callable
from itertools import islice
from math import inf
from pathlib import Path

from aiohttp import web

from turnwire.clients.tournament.feed import FeedEvent
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.clients.web.pages import HEADERS, add_page
from turnwire.protocol.errors import TurnwireError

_MAX_BOARDS = 12
_PAGE_GAMES = 50
_MAX_LLR_POINTS = 400
_POLL_SECONDS = 1.5
"""This is longer than an open page waits between two polls."""


class MatchPage:
    """Holds the state that pages poll for, so a slow page delays nothing and misses nothing."""

    def __init__(self, store: Path) -> None:
        self._store = store
        self._plan: FeedEvent | None = None
        self._standings: FeedEvent | None = None
        self._running: dict[int, FeedEvent] = {}
        self._llr_series: list[tuple[int, float]] = []  # By the number of games played.
        self._last_poll = -inf

    def listener(self, event: FeedEvent) -> None:
        """Updates the state with an event of the tournament's feed."""
        match event["event"]:
            case "plan":
                self._plan = event
            case "start":
                own = {"moves": list(event["moves"]), "clocks": dict(event.get("clocks") or {})}
                self._running[event["game"]] = event | own | {"notes": {}}
            case "move" if game := self._running.get(event["game"]):
                game["moves"].append(event["move"])
                game["notes"][event["player"]] = event
                if event.get("clock") is not None:
                    game["clocks"][event["player"]] = event["clock"]
            case "result":
                self._running.pop(event["game"], None)
            case "standings":
                self._standings = event
                self._add_llr(event)

    async def wait_for_last_poll(self) -> None:
        """Gives an open page the time to fetch the final state."""
        if time.monotonic() - self._last_poll < _POLL_SECONDS:
            await asyncio.sleep(_POLL_SECONDS)

    def add_routes(self, app: web.Application) -> None:
        """Serves the page at `/`. The page needs the protocol at `/ws` to draw its boards."""
        add_page(app, "match")
        app.router.add_get("/match/live", self._live)
        app.router.add_get("/match/results/{page:[0-9]{1,9}}", self._results)
        app.router.add_get("/match/games/{number:[0-9]{1,15}}", self._game)

    def _add_llr(self, standings: FeedEvent) -> None:
        """Adds a point to the SPRT's series, and thins the series out if it has grown too long."""
        llr = (standings.get("sprt") or {}).get("llr")
        if llr is not None:
            self._llr_series.append((standings["played"], llr))
        if len(self._llr_series) > _MAX_LLR_POINTS:
            step = 2 * (self._llr_series[-1][0] - self._llr_series[0][0]) // _MAX_LLR_POINTS + 1
            last_of_each_step = {point[0] // step: point for point in self._llr_series}
            self._llr_series = list(last_of_each_step.values())

    async def _live(self, request: web.Request) -> web.Response:
        self._last_poll = time.monotonic()
        state = {
            "plan": self._plan,
            "standings": self._standings,
            "trail": self._llr_series,
            "running": len(self._running),
            "boards": list(islice(self._running.values(), _MAX_BOARDS)),
            "page_games": _PAGE_GAMES,
        }
        return web.json_response(state, headers=HEADERS)

    async def _results(self, request: web.Request) -> web.Response:
        offset = int(request.match_info["page"]) * _PAGE_GAMES

        def page(store: EventStore) -> object:
            results = store.results(offset, _PAGE_GAMES)
            return [result.as_json() | {"leg": result.fixture.leg} for result in results]

        return await self._read(page)

    async def _game(self, request: web.Request) -> web.Response:
        number = int(request.match_info["number"])
        return await self._read(lambda store: (game := store.game(number)) and game.as_json())

    async def _read(self, query: Callable[[EventStore], object]) -> web.Response:
        def read() -> object:
            with EventStore.read(self._store) as store:
                return query(store)

        try:
            return web.json_response(await asyncio.to_thread(read), headers=HEADERS)
        except TurnwireError as error:
            raise web.HTTPServiceUnavailable(text=error.message, headers=HEADERS) from None
