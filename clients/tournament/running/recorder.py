"""Stores an event's finished games in batches, and announces each once it is stored."""

import asyncio
from contextlib import suppress

from turnwire.clients.tournament.feed import Feed
from turnwire.clients.tournament.results import PackedResult
from turnwire.clients.tournament.standings import Standings
from turnwire.clients.tournament.store.event_store import EventStore

_BATCH_SECONDS = 0.05
"""The least time between two transactions. After a longer gap, a game is stored at once."""


class Recorder:
    """Writes on a thread, so that neither a clock nor the next game waits for the disk."""

    def __init__(self, store: EventStore, standings: Standings, feed: Feed) -> None:
        self._store, self._standings, self._feed = store, standings, feed
        self._waiting: list[PackedResult] = []
        self._writer: asyncio.Task[None] | None = None
        self._hurry = asyncio.Event()

    def add(self, games: list[PackedResult]) -> None:
        """Takes games that the standings have counted. Raises the error of an earlier batch."""
        self._waiting += games
        if self._writer and self._writer.done():
            self._writer.result()
            self._writer = None
        if self._waiting and not self._writer:
            self._writer = asyncio.create_task(self._write())

    async def flush(self) -> None:
        """Returns once every game has been stored and announced."""
        if self._writer:
            self._hurry.set()
            await asyncio.shield(self._writer)
            self._hurry.clear()

    async def _write(self) -> None:
        while games := self._waiting:
            self._waiting = []
            await asyncio.to_thread(self._store.add_games, games, self._standings.verdict)
            for game in games:
                self._feed.publish({"event": "result", **game.result.as_json()})
            with suppress(TimeoutError):
                async with asyncio.timeout(_BATCH_SECONDS):
                    await self._hurry.wait()
