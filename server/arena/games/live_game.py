"""A game in progress: a `Contest` whose every change is stored before anyone is told of it."""

import asyncio
import json
import logging
import time
from collections.abc import Coroutine, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from math import inf
from time import monotonic
from typing import Any, Protocol

from turnwire.engine.contest.contest import ABORTED, Contest
from turnwire.engine.contest.summary import summary
from turnwire.engine.contest.terms import Phase, Terms
from turnwire.engine.driver.driver import Change
from turnwire.engine.driver.stalls import LostTime
from turnwire.engine.records.codec import encode_plies
from turnwire.engine.records.record import VOID, Record
from turnwire.engine.rules.asking import ask, ask_judged
from turnwire.engine.rules.faults import RulesError
from turnwire.engine.support.alarm import Alarm
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.native.fields import Broadcast, Fields
from turnwire.protocol.values import Outcome
from turnwire.server.arena.fast_json import to_json
from turnwire.server.arena.games import stored_games
from turnwire.server.arena.games.acts import Act, OnDone, Refusal
from turnwire.server.arena.games.snapshots import claims, silence, snapshot
from turnwire.server.arena.games.stored_games import GameChange, GameHeader
from turnwire.server.arena.members import GUEST, PERSON, Member, Subscriber
from turnwire.server.arena.plan import DAY, MOST_DAYS, ArenaPlan
from turnwire.server.arena.store.arena_store import ArenaStore

_GAME_OVER = Refusal(Code.GAME_OVER, "the game is over")
_STOPPING = Refusal(Code.LIMIT, "the arena is stopping")
_MARKING_SECONDS = 180.0
_ALARM_MARGIN = 0.002
"""The alarm is this much later than a deadline, so that the deadline has surely passed."""
_PLAYING, _JUDGING, _MARKING, _OVER = Phase  # Globals are quicker to look up than an enum.

log = logging.getLogger(__name__)


class GameServices(Protocol):
    """What a game needs from its arena."""

    store: ArenaStore
    plan: ArenaPlan

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]: ...

    def ended(self, game: "LiveGame") -> None: ...


def terms_of(header: GameHeader, plan: ArenaPlan) -> Terms:
    """Returns a game's terms. A person may abort until both have moved, but a bot may not."""
    timing, clock, colours = header.timing, header.timing.control.clock, header.players
    people = [colour for colour, profile in colours.items() if profile["kind"] in (GUEST, PERSON)]
    marking = _MARKING_SECONDS if timing.is_live else (timing.days or MOST_DAYS) * DAY
    return Terms(
        clocks=dict.fromkeys(colours, clock) if clock else {},
        move_times=dict.fromkeys(colours, MOST_DAYS * DAY),
        margin=plan.lag,
        max_plies=plan.max_plies,
        marking=marking,
        absence=plan.absence if timing.is_live else inf,
        marks_only_doubts=len(people) < len(colours),
        may_abort=people,
        is_rated=header.rated,
        first_move_time=inf if timing.days else DAY,
    )


class LiveGame:
    """A game that the arena is playing.

    The clocks start when both players are ready, when one of them moves, or when the time allowed
    for absence has passed. A player's time begins when it is told of its turn, and does not run
    while the server stalls.

    Changes take turns. Each is applied, stored and then broadcast. These steps are joined by
    callbacks, and need a task only for slow rules and at the end of the game.
    """

    def __init__(
        self,
        arena: GameServices,
        header: GameHeader,
        record: Record,
        contest: Contest,
        seats: Mapping[str, Member],
        steps: int = 0,
    ) -> None:
        self.header, self.contest, self.seats = header, contest, seats
        self.watchers: dict[Subscriber, None] = {}
        self.changes: dict[str, float] = {}
        """The changes of rating, by colour, once the game is over."""
        self._arena, self._steps = arena, steps
        self._blank_record = replace(record, plies=())
        """The record without moves, which keeps the game's tags and the time at which it began."""
        self.plies = list(contest.plies)
        """The plies that have been stored."""
        self._act: Act | None = None
        self._waiting: list[Act] = []
        self._alarm: Alarm | None = Alarm(self.refresh, monotonic)
        """None once the game is closed."""
        self._start_at = monotonic() + arena.plan.absence
        self._away: set[str] = set()
        self._unready = {colour for colour, member in seats.items() if member.is_bot}
        self._have_met, self._abort_at = False, inf
        self._lost_time = LostTime(contest.game, when_busy=True)
        self._serials = count()
        self._is_running, self._starts = False, 0
        # A restored game must store at once that its clocks have stopped.
        self._stored_key = () if steps else self._change_key()
        self._note_as_told(self._event())

    def awaits(self, colour: str) -> bool:
        """Returns whether a player is to move or to name dead stones, and has been told so."""
        is_told = not self._was_in_trouble and self._stored_key == self._change_key()
        return is_told and self.is_turn_of(colour)

    def is_turn_of(self, colour: str) -> bool:
        """Returns whether the last event leaves it to a player to move or to accept the count."""
        return colour in self._awaited

    def note_ready(self, colour: str) -> None:
        """Notes that a bot's engine has started and has set the game up."""
        if colour in self._unready:
            self._unready.remove(colour)
            self.refresh()

    def snapshot(self) -> Fields:
        state = json.loads(self._last_event) if self._act else dict(self._event())
        del state["event"], state["id"]
        state["trouble"] = self._arena.store.trouble
        record = replace(self._blank_record, plies=tuple(self.plies))
        return snapshot(self.header, record, state)

    def submit(self, change: Change | None, on_done: OnDone) -> None:
        """Applies, stores and broadcasts a change, after any that came before it."""
        self._waiting.append(Act(change, on_done))
        self._begin_next()

    async def act(self, change: Change) -> None:
        """Submits a change and waits for it. It goes on even if the caller is cancelled."""
        done: asyncio.Future[Refusal | None] = asyncio.get_running_loop().create_future()
        self.submit(change, lambda refusal: None if done.done() else done.set_result(refusal))
        if refusal := await done:
            raise TurnwireError(*refusal)

    def refresh(self) -> None:
        """Reacts to a deadline, to a player who came or left, or to the state of the disk."""
        asyncio.get_running_loop().call_soon(self.submit, None, lambda refusal: None)

    def hand_over(self, colour: str, member: Member) -> None:
        """Gives a seat to another member. The caller stores the change."""
        self.header = self.header.with_player(
            colour, member.key, member.profile(self.header.ladder)
        )
        self.seats = {**self.seats, colour: member}
        self.contest.players[colour] = member.name
        for watcher in list(self.watchers):
            watcher.notify({"event": "players", "id": self.header.id})
        self.refresh()

    async def void(self) -> None:
        """Ends the game as void, unless it has ended meanwhile."""
        with suppress(TurnwireError):
            await self.act(lambda contest, now: contest.end(VOID))

    def pause(self) -> None:
        if self._is_running:
            self._is_running = False
            self.contest.pause(monotonic())

    def close(self) -> None:
        """Takes no more changes, and refuses any that are still on their way."""
        if self._alarm:
            self._alarm.close()
        self._alarm = None  # It refers to us, and no cycle should outlive a game.
        if self._act and not self.is_over:
            self._act.refusal = _STOPPING
            self._end_act()
            self._begin_next()

    def _begin_next(self) -> None:
        while self._waiting and not self._act:
            self._act = act = self._waiting.pop(0)
            contest = self.contest
            if not self._alarm:
                act.refusal = _GAME_OVER if self.is_over else _STOPPING
                self._end_act()
                continue
            if lost := self._lost_time.take():
                contest.refund_time(lost, act.now)
            act.wait = len(contest.plies), contest.phase
            if is_quick := contest.game.quick:
                try:
                    self._try(act)
                except (Exception, SystemExit):
                    self._void_for_a_fault()
            if is_quick and contest.phase in (_PLAYING, _MARKING):
                self._store_step()
            else:
                self._arena.spawn(self._go_on_slowly(act, is_applied=is_quick))

    def _try(self, act: Act) -> None:
        """Applies a change, and notes any refusal. Raises if the rules fail."""
        try:
            self._apply(act.change, act.now)
        except TurnwireError as error:
            if isinstance(error, RulesError) or error.code == Code.INTERNAL:
                raise
            act.refusal = Refusal(error.code, error.message)

    def _void_for_a_fault(self) -> None:
        log.exception("the rules failed", extra={"game": self.header.id})
        self.contest.end(VOID)

    async def _go_on_slowly(self, act: Act, *, is_applied: bool) -> None:
        """Takes the steps that have to wait: calls of slow rules, judging, and storing a result."""
        contest = self.contest
        try:
            if not is_applied:
                await ask(contest.game, self._try, act)
            if contest.phase is _JUDGING:
                ruling = await ask_judged(contest.game, contest.judge)
                await ask(contest.game, contest.rule, ruling, monotonic())
        except (Exception, SystemExit):
            self._void_for_a_fault()
        if contest.outcome:
            try:
                await self._store_result(contest.outcome)
            except Exception:
                self._fail()
            else:
                self._conclude(self._change_key())
        else:
            self._store_step()
        self._begin_next()

    def _conclude(self, stored_key: tuple[object, ...] | None) -> None:
        """Tells everyone of the present change. It has a `stored_key` if anything was stored."""
        act, contest = self._act, self.contest
        if not act:  # The game has been closed meanwhile.
            return
        if stored_key:
            kept = min(len(self.plies), len(contest.plies))
            self.plies[kept:], self._stored_key = contest.plies[kept:], stored_key
        if act.wait != (len(contest.plies), contest.phase):  # the next wait begins only now
            self._lost_time.take()
            contest.refund_time((told := monotonic()) - act.now, told)
        try:
            if stored_key or not act.change:
                self._broadcast()
        except Exception:
            return self._fail()
        self._end_act()

    def _fail(self) -> None:
        """Ends the present change after a fault of our own, so that the next can be tried."""
        log.exception("a change failed", extra={"game": self.header.id})
        if self._act:
            self._act.refusal = Refusal(Code.INTERNAL, "the arena failed at this change")
            self._end_act()

    def _end_act(self) -> None:
        act, self._act = self._act, None
        assert act
        act.on_done(act.refusal)

    def _apply(self, change: Change | None, now: float) -> None:
        """Brings the game up to date, and makes the change if there is one."""
        contest, (first, second) = self.contest, self.seats.values()
        is_under_way = self._is_running and self._have_met and not self._away
        if not (is_under_way and first.connections and second.connections):
            self._note_presence(now)
        contest.tick(now)
        if change:
            change(contest, now)
            has_moved = len(contest.plies) > len(self.plies)
            if now < self._start_at and has_moved and not self._is_preparing:
                self._start_at = -inf
                self._apply(None, now)
        elif contest.phase in (_PLAYING, _MARKING):
            for colour in self._claiming_bots():
                if now >= contest.claimable_at(colour):
                    contest.claim(colour, now)

    @property
    def _is_preparing(self) -> bool:
        return bool(self._unready - self._away)

    def _note_presence(self, now: float) -> None:
        """Notes who is away, and starts the clocks if they are due."""
        contest = self.contest
        self._away = {colour for colour, member in self.seats.items() if not member.connections}
        for colour in self.seats:
            contest.leave(colour, now) if colour in self._away else contest.come_back(colour)
        if not (self._away or self._is_preparing):
            self._start_at, self._have_met = -inf, True
        self._abort_if_deserted(now)
        if not (self._is_running or self._arena.store.trouble) and now >= self._start_at:
            self._is_running, self._starts = True, self._starts + 1
            contest.start(monotonic())

    def _abort_if_deserted(self, now: float) -> None:
        """Aborts a game if two people met for it, and then both left without a move."""
        contest, everyone = self.contest, self.seats.keys()
        is_unplayed = self._have_met and not (contest.plies or self.header.timing.days)
        if is_unplayed and everyone == self._away == set(contest.terms.may_abort):
            self._abort_at = min(self._abort_at, now + self._arena.plan.absence)
        else:
            self._abort_at = inf
        if now >= self._abort_at:
            contest.end(ABORTED)

    def _claiming_bots(self) -> list[str]:
        """Returns the colours of the bots that are here. They claim a win over an absent player."""
        return [c for c, member in self.seats.items() if member.is_bot and c not in self._away]

    def _change_key(self) -> tuple[object, ...]:
        """Returns a value that differs after any change that has to be stored."""
        contest = self.contest
        marks = contest.ruling and contest.ruling.dead
        waits = (*contest.offers, *contest.closed_offers, *contest.agreed), self._starts
        return len(contest.plies), contest.phase, marks, *waits

    def _store_step(self) -> None:
        """Stores whatever has changed in a game that goes on, and then concludes the change."""
        contest, key = self.contest, self._change_key()
        if key == self._stored_key:
            return self._conclude(None)
        kept = min(len(self.plies), len(contest.plies))
        added, state = encode_plies(contest.plies[kept:]), contest.state(monotonic())
        dead = contest.ruling.dead if contest.ruling else None
        self._steps += 1
        step = GameChange(kept, added, state, dead, time.time() if self._is_running else None)
        self._arena.store.add_step(self.header.id, step, partial(self._on_step_stored, key))

    def _on_step_stored(self, key: tuple[object, ...]) -> None:
        self._conclude(key)
        self._begin_next()

    async def _store_result(self, outcome: Outcome) -> None:
        blank, store = self._blank_record, self._arena.store
        record = replace(self.contest.record(), tags=blank.tags, began=blank.began)
        store.note_dead_steps(self._steps)
        totals, rated = await store.write(stored_games.finish, self.header, record, outcome)
        for colour, member in self.seats.items():
            member.finished = totals.get(member.name, member.finished)
            if rated and self.header.ladder:
                rating, self.changes[colour] = rated[member.name]
                if member.version == self.header.version_of(colour):
                    member.ratings[self.header.ladder] = rating

    def _event(self) -> Broadcast:
        """Returns the `game` event that has the present state."""
        contest, now, away = self.contest, monotonic(), self._away
        event = Broadcast(event="game", id=self.header.id)
        event |= summary(contest, now)
        event |= {
            "serial": next(self._serials),
            "begun": contest.begun,
            "offers": tuple(contest.offers),
            "closed": tuple(contest.closed_offers),
            "silence": silence(contest, now) if contest.phase is _MARKING else None,
            "away": sorted(away) if away else (),
            "claims": claims(contest, now) if away else {},
            "changes": self.changes,
            "trouble": self._arena.store.trouble,
        }
        return event

    def _note_as_told(self, event: Broadcast) -> None:
        """Remembers what the watchers know. An event is kept as text, which needs no collecting."""
        self._last_event = event.line = to_json(event) + b"\n"
        phase = self.contest.phase
        self.is_over, self._was_in_trouble = phase is _OVER, bool(event["trouble"])
        self._awaited: tuple[str, ...] = (event["turn"],) if phase is _PLAYING else ()
        if phase is _MARKING:
            self._awaited = tuple(self.seats.keys() - event["agreed"])

    def _broadcast(self) -> None:
        awaited_before = self._awaited
        self._note_as_told(event := self._event())
        if is_over := self.is_over:
            self.close()
            self._arena.ended(self)
        elif self._alarm:
            self._alarm.set(self._next_deadline() + _ALARM_MARGIN)
        for watcher in list(self.watchers):
            watcher.notify(event)
        for colour, member in self.seats.items():
            if member.followers and (
                is_over or (colour in awaited_before) != self.is_turn_of(colour)
            ):
                member.tell_followers(but=() if is_over else self.watchers)

    def _next_deadline(self) -> float:
        """Returns when the game must next be refreshed, if nobody acts before."""
        contest = self.contest
        due = contest.deadline
        if not (self._is_running or self._arena.store.trouble):
            due = self._start_at
        elif self._away:
            due = min([due, *map(contest.claimable_at, self._claiming_bots())])
        return min(due, self._abort_at)
