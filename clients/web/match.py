"""The tournament page: what is being played now, and the games in the store."""

import asyncio
import time
from collections.abc import Callable
from itertools import islice
from math import inf
from pathlib import Path

from aiohttp import web

from turnwire.clients.tournament.feed import Event
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.clients.web.pages import HEADERS, add_page
from turnwire.protocol.errors import TurnwireError

_MAX_BOARDS = 12
_PAGE_GAMES = 50
_MAX_TRAIL = 400
_POLL_SECONDS = 1.5
"""Longer than an open page waits between two looks."""


class MatchPage:
    """Pages ask for the state, so a slow one costs the match nothing and misses nothing."""

    def __init__(self, store: Path) -> None:
        self._store = store
        self._plan: Event | None = None
        self._standings: Event | None = None
        self._running: dict[int, Event] = {}
        self._trail: list[tuple[int, float]] = []  # the SPRT's ratio, by games played
        self._last_look = -inf

    def listener(self, event: Event) -> None:
        """Take an event of the tournament's feed."""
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
                self._extend_trail(event)

    async def linger(self) -> None:
        """Wait, if a page is open, until it has seen the end."""
        if time.monotonic() - self._last_look < _POLL_SECONDS:
            await asyncio.sleep(_POLL_SECONDS)

    def add_routes(self, app: web.Application) -> None:
        """Serve the page at `/`. It needs the protocol at `/ws`, to draw its boards."""
        add_page(app, "match")
        app.router.add_get("/match/live", self._live)
        app.router.add_get("/match/results/{page:[0-9]{1,9}}", self._results)
        app.router.add_get("/match/games/{number:[0-9]{1,15}}", self._game)

    def _extend_trail(self, standings: Event) -> None:
        llr = (standings.get("sprt") or {}).get("llr")
        if llr is not None:
            self._trail.append((standings["played"], llr))
        if len(self._trail) > _MAX_TRAIL:
            step = 2 * (self._trail[-1][0] - self._trail[0][0]) // _MAX_TRAIL + 1
            self._trail = list({point[0] // step: point for point in self._trail}.values())

    async def _live(self, request: web.Request) -> web.Response:
        self._last_look = time.monotonic()
        state = {
            "plan": self._plan,
            "standings": self._standings,
            "trail": self._trail,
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
