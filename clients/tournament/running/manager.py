"""The manager, which runs an event to its end by playing whatever is planned and not yet stored."""

import asyncio
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count, islice
from time import monotonic, thread_time
from typing import TypeVar

from turnwire.clients.runners import Runner
from turnwire.clients.tournament.feed import Feed, FeedEvent
from turnwire.clients.tournament.fingerprints.rules import RulesFingerprinter
from turnwire.clients.tournament.fingerprints.versions import Versions
from turnwire.clients.tournament.openings.book import Book
from turnwire.clients.tournament.pairing import format_of
from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tournament.results import (
    VOID_REASON,
    Assignment,
    Fixture,
    PackedResult,
    Profile,
    Result,
)
from turnwire.clients.tournament.running.game_worker import GameWorker
from turnwire.clients.tournament.running.recorder import Recorder
from turnwire.clients.tournament.running.summary import plan_event, standings_event
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.options import Value

T = TypeVar("T")

_STANDINGS_SECONDS = 0.5
_STANDINGS_SHARE = 0.02
"""The largest share of our time that may go on fitting ratings."""
_WAKE_SECONDS = 0.25
"""While no game ends, we look this often for stale standings, and for machines that have joined."""
_MOST_VOID = 10
"""After so many void games in a row, the rules are taken to be broken."""


class Manager:
    def __init__(
        self, store: EventStore, plan: Plan, book: Book, feed: Feed, *, accept_changes: bool = False
    ) -> None:
        _require_same_plan(store, plan, range(len(plan.players)))
        self._store = store
        self._plan = plan
        self._book = book
        self._feed = feed
        self._standings = store.standings(plan)
        self.schedule = format_of(self._standings)
        self._recorder = Recorder(store, self._standings, feed)
        self._versions = Versions(store, plan, self._standings, accept=accept_changes)
        is_over = self.schedule.finished  # Then no engine starts, so none has a fingerprint.
        _require_same_plan(store, plan, () if is_over else self._versions.fingerprinted)
        self._published: int | None = None
        """How many games the last standings on the feed counted."""
        self._standings_due = 0.0
        self._standings_cost = 0.0
        """The processor time that the last standings took."""
        self._void_in_a_row = 0

    async def run(self, runner: Runner[GameWorker], warnings: Sequence[str] = ()) -> None:
        """Plays the event. Nothing is stored until each player has started and accepted its limit.

        The `warnings` are kept for the event's reports.
        """
        engines = []
        if not self.schedule.finished:
            # In a match, every worker will need both engines, so all start theirs now.
            call = runner.call_all if len(self._plan.players) <= 2 else runner.call
            openings = await self._book.samples()
            engines = await call(GameWorker.check, openings, "the trial of the engines")
            self.admit(engines)
            rules = await RulesFingerprinter(self._plan.ruleset, str(self._plan.seed)).fingerprint()
            self._versions.require_unchanged(engines, rules)
        self._store.begin(self._plan, engines, warnings)
        self._versions.save()
        self._feed.publish(plan_event(self._plan))
        while not self.schedule.finished:
            if pairings := self.schedule.draw():
                self._store.add_round(pairings)
                self._standings.pairings += pairings
            await self._play(self._unplayed(), runner)
        await self._publish_standings(idle=True)

    def admit(self, engines: list[Profile]) -> None:
        """Does nothing. A subclass may refuse the players here, before anything is stored."""

    def options(self, fixture: Fixture) -> Sequence[Mapping[str, Value]]:
        """Returns no options. A subclass may set some for each seat, before a game."""
        return ()

    def count(self, result: Result) -> None:
        self._standings.add(result)
        self._standings.decide(len(self._book.openings))

    def _unplayed(self) -> Iterator[tuple[int, Fixture]]:
        """Yields each unplayed game with the lowest free number, which a resumed run repeats."""
        stored = {result.fixture[:3]: result.number for result in self._store.results()}
        taken = set(stored.values())
        numbers = (number for number in count(1) if number not in taken)
        for fixture in self.schedule.fixtures():
            if self._standings.verdict:
                return
            if fixture[:3] not in stored:
                yield next(numbers), fixture

    async def _play(
        self, unplayed: Iterator[tuple[int, Fixture]], runner: Runner[GameWorker]
    ) -> None:
        async def play(number: int, fixture: Fixture) -> PackedResult:
            opening = await self._book.opening(fixture)
            assignment = Assignment(number, fixture, opening, self.options(fixture))
            game = await runner.call(GameWorker.play, assignment, f"game {number}")
            return self._versions.assign(game)

        def start_games() -> None:
            for game in islice(unplayed, max(runner.concurrency - len(running), 0)):
                running.add(task := asyncio.create_task(play(*game)))
                task.add_done_callback(finished.put_nowait)

        running: set[asyncio.Task[PackedResult]] = set()
        finished = asyncio.Queue[asyncio.Task[PackedResult]]()
        try:
            start_games()
            while running:
                await self._refresh_standings()
                done = await _take_all(finished, _WAKE_SECONDS)
                running.difference_update(done)
                games = [task.result() for task in done if not task.exception()]
                failure = next(filter(None, [task.exception() for task in done]), None)
                for game in games:
                    self.count(game.result)
                    failure = failure or self._check_rules(game.result)
                self._recorder.add(games)
                if failure:
                    raise failure
                start_games()
        finally:
            for task in running:
                task.cancel()
            try:
                await self._recorder.flush()  # No finished game may be lost, whatever has failed.
            finally:
                await asyncio.gather(*running, return_exceptions=True)

    def _check_rules(self, result: Result) -> TurnwireError | None:
        """Returns the error that stops the event, if its games keep ending void."""
        self._void_in_a_row = self._void_in_a_row + 1 if result.reason == VOID_REASON else 0
        if self._void_in_a_row < _MOST_VOID:
            return None
        cause = f"{_MOST_VOID} games in a row are void, so the event stops: {result.detail}"
        return TurnwireError(Code.INTERNAL, cause)

    async def _refresh_standings(self) -> None:
        """Publishes the standings if they are stale and due."""
        if self._published != self._standings.played and monotonic() >= self._standings_due:
            await self._publish_standings(idle=False)

    async def _publish_standings(self, *, idle: bool) -> None:
        """Publishes the standings. They are not `finished` while games run, even after an SPRT."""

        def fit_ratings() -> tuple[FeedEvent, float]:
            started = thread_time()
            return standings_event(self.schedule, pace), thread_time() - started

        await self._recorder.flush()  # The standings must count no game that is not yet stored.
        pace = self._store.pace(self._standings.played) if self._plan.sprt else None
        event, cost = await asyncio.to_thread(fit_ratings)
        self._feed.publish(event | {"finished": idle and event["finished"]})
        self._published = self._standings.played
        # One slow fit says nothing about the next: the first also imports the fitting code.
        usual_cost, self._standings_cost = min(cost, self._standings_cost), cost
        self._standings_due = monotonic() + max(_STANDINGS_SECONDS, usual_cost / _STANDINGS_SHARE)


async def _take_all(queue: asyncio.Queue[T], seconds: float) -> list[T]:
    """Returns all that a queue holds, after waiting up to so many seconds for it to hold any."""
    taken = []
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            taken.append(await queue.get())
    return taken + [queue.get_nowait() for _ in range(queue.qsize())]


def _require_same_plan(store: EventStore, plan: Plan, fingerprinted: Container[int]) -> None:
    if store.begun and (differences := plan.differences(store.plan, fingerprinted)):
        listed = "".join(f"\n  {difference}" for difference in differences)
        raise TurnwireError(
            Code.BAD_ARGUMENT,
            f"{store.path} holds a different plan; repeat its command, or name another file "
            f"with --out:{listed}",
        )
