"""Runs an event to its end: whatever is planned and not yet stored is played."""

import asyncio
from collections.abc import Iterator
from itertools import count, islice
from time import monotonic

from turnwire.clients.tournament import feed as feeds
from turnwire.clients.tournament.arena import Venue
from turnwire.clients.tournament.formats import format_of
from turnwire.clients.tournament.openings import Book
from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tournament.results import Assignment, Played
from turnwire.clients.tournament.store import Store
from turnwire.clients.tournament.summary import summarise
from turnwire.protocol.errors import Code, TurnwireError

_STANDINGS_SECONDS = 0.5
_STANDINGS_SHARE = 0.02
"""The most of the loop's time that ratings may take from the clocks."""


class Manager:
    def __init__(self, store: Store, plan: Plan, book: Book, feed: feeds.Feed) -> None:
        if store.begun and (differences := plan.differences(store.plan)):
            listed = "".join(f"\n  {difference}" for difference in differences)
            raise TurnwireError(
                Code.BAD_ARGUMENT,
                f"{store.path} holds a different plan; repeat its command, or name another file "
                f"with --out:{listed}",
            )
        self._store = store
        self._plan = plan
        self._book = book
        self._feed = feed
        self._standings = store.standings(plan)
        self.schedule = format_of(self._standings)
        self._standings_timer: asyncio.TimerHandle | None = None
        self._standings_due = 0.0

    async def run(self, venue: Venue) -> None:
        """Nothing is stored until every player has started and accepted its limit."""
        if not self.schedule.finished:
            await venue.check(self._book.samples())
        self._store.begin(self._plan)
        plan = {"ruleset": self._plan.ruleset, "format": self._plan.format}
        self._feed.publish(
            {"event": "plan", "version": feeds.VERSION, **plan, "players": self._plan.names}
        )
        self._publish_standings()
        try:
            while not self.schedule.finished:
                if pairings := self.schedule.draw():
                    self._store.add_round(pairings)
                    self._standings.pairings += pairings
                await self._play(self._unplayed(), venue)
        finally:
            if self._standings_timer:
                self._standings_timer.cancel()
        self._publish_standings()

    def _unplayed(self) -> Iterator[Assignment]:
        """Each takes the lowest free number, which is the one it had before an interruption."""
        stored = {result.fixture[:3]: result.number for result in self._store.results()}
        taken = set(stored.values())
        numbers = (number for number in count(1) if number not in taken)
        for fixture in self.schedule.fixtures():
            if self._standings.verdict:
                return
            if fixture[:3] not in stored:
                yield Assignment(next(numbers), fixture, self._book.opening(fixture))

    async def _play(self, assignments: Iterator[Assignment], venue: Venue) -> None:
        running: set[asyncio.Task[Played]] = set()
        try:
            while True:
                free = max(venue.boards - len(running), 0)
                running |= {asyncio.create_task(venue.play(a)) for a in islice(assignments, free)}
                if not running:
                    return
                done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for task in sorted(done, key=lambda task: task.exception() is not None):
                    await self._record(task.result())
                running -= done
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    async def _record(self, played: Played) -> None:
        self._standings.add(played.result)
        self._standings.decide()
        # A slow disk must not be charged to the clocks of the other games.
        await asyncio.to_thread(self._store.add_game, played, self._standings.verdict)
        self._feed.publish({"event": "result", **played.result.as_json()})
        if self._standings_timer is None:
            wait = self._standings_due - monotonic()
            loop = asyncio.get_running_loop()
            self._standings_timer = loop.call_later(wait, self._publish_standings, False)

    def _publish_standings(self, may_end: bool = True) -> None:
        """`finished` is held back until the last game that is running has been stored."""
        self._standings_timer = None
        started = monotonic()
        event = summarise(self.schedule)
        self._feed.publish(event | {"finished": may_end and event["finished"]})
        pause = max(_STANDINGS_SECONDS, (monotonic() - started) / _STANDINGS_SHARE)
        self._standings_due = monotonic() + pause
