"""A game in progress: a `Contest` whose every change is stored before anyone is told of it."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count
from math import ceil, inf
from typing import Any, Protocol

from turnwire.engine.contest.contest import ABORTED, Contest
from turnwire.engine.contest.summary import summary
from turnwire.engine.contest.terms import Phase, Terms
from turnwire.engine.driver.driver import Change
from turnwire.engine.driver.stalls import LostTime
from turnwire.engine.records.record import VOID, Record
from turnwire.engine.rules.asking import ask, consult
from turnwire.engine.rules.faults import RulesError, blaming_the_rules
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.ruleset import set_up_like
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.native.fields import Broadcast, Fields
from turnwire.server.arena.games import stored_games
from turnwire.server.arena.games.stored_games import GameChange, GameHeader
from turnwire.server.arena.members import GUEST, PERSON, Member, Subscriber
from turnwire.server.arena.plan import DAY, MOST_DAYS, ArenaPlan
from turnwire.server.arena.store.arena_store import ArenaStore

_MARKING_SECONDS = 180.0

log = logging.getLogger(__name__)


class GameServices(Protocol):
    """What a game uses of its arena."""

    store: ArenaStore
    plan: ArenaPlan

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]: ...

    def ended(self, game: "LiveGame") -> None: ...


def terms_of(header: GameHeader, plan: ArenaPlan) -> Terms:
    """A person may back out until both have moved. A bot has entered to play whoever comes."""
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


def snapshot(header: GameHeader, record: Record, state: Fields) -> Fields:
    """A game as `arena-watch` gives it."""
    plies = [{"player": p.player, "clock": p.clock, "seconds": p.seconds} for p in record.plies]
    game = {"start": record.start, "moves": record.moves, "plies": plies, "tags": record.tags}
    return header.public() | game | {"state": state}


class LiveGame:
    """Its clocks stand until both players are ready, one moves, or the absence time has passed.

    A player's time begins when it is told of its turn, and does not run while the server stalls.
    """

    def __init__(
        self,
        venue: GameServices,
        header: GameHeader,
        first: Record,
        contest: Contest,
        seats: Mapping[str, Member],
        steps: int = 0,
    ) -> None:
        self.header, self.contest, self.seats = header, contest, seats
        self.watchers: dict[Subscriber, None] = {}
        self.changes: dict[str, float] = {}
        """Of the ratings, by colour, once it is over."""
        self._venue, self._steps = venue, steps
        self._first = replace(first, plies=())
        self.plies = list(contest.plies)
        """Those that are stored."""
        self._lock = asyncio.Lock()
        self._timer: asyncio.TimerHandle | None = None
        self._gathering_until = time.monotonic() + venue.plan.absence
        self._away: set[str] = set()
        self._unready = {colour for colour, member in seats.items() if member.is_bot}
        self._have_met, self._lapses_at = False, inf
        self._lost = LostTime(contest.game, when_busy=True)
        self._serials = count()
        self._is_running, self._starts = False, 0
        self._stored = () if steps else self._outline()  # a restored game's clocks have stopped
        self.state = self._describe()
        """As last told."""

    @property
    def is_over(self) -> bool:
        return bool(self.state["phase"] == Phase.OVER)

    def awaits(self, colour: str) -> bool:
        """Whether that player is to move or to name dead stones, and has been told so."""
        state = self.state
        if state["trouble"] or self._stored != self._outline():
            return False
        if state["phase"] == Phase.MARKING:
            return colour not in state["agreed"]
        return bool(state["phase"] == Phase.PLAYING and state["turn"] == colour)

    def note_ready(self, colour: str) -> None:
        """A bot's engine has started and has set the game up."""
        if colour in self._unready:
            self._unready.remove(colour)
            self.refresh()

    def snapshot(self) -> Fields:
        state = self.state if self._lock.locked() else self._describe()
        trouble = {"trouble": self._venue.store.trouble}
        return snapshot(self.header, replace(self._first, plies=tuple(self.plies)), state | trouble)

    async def first_position(self) -> Game:
        """A game of its own, which no one else is moving in."""
        game = self.contest.game
        with blaming_the_rules():
            return await ask(game, set_up_like, game, game.start)

    async def act(self, change: Change) -> None:
        """Returns once the change is stored and told. It goes on even if its caller goes."""
        await asyncio.shield(self._venue.spawn(self._act(change, time.monotonic())))

    def refresh(self) -> None:
        """See to whatever is due: by the time, by who is here, or by the state of the disk."""
        self._venue.spawn(self._act(None, time.monotonic()))

    async def end(self, ending: Callable[[Contest], None]) -> None:
        """Use one of the arbiter's powers, unless the game has ended meanwhile."""
        with suppress(TurnwireError):
            await self.act(lambda contest, now: ending(contest))

    def pause(self) -> None:
        if self._is_running:
            self._is_running = False
            self.contest.pause(time.monotonic())

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()

    async def _act(self, change: Change | None, now: float) -> None:
        async with self._lock:
            contest, refusal = self.contest, None
            if self.is_over and change:
                raise TurnwireError(Code.GAME_OVER, "the game is over")
            if self.is_over:
                return
            contest.excuse(self._lost.take(), now)
            wait = len(contest.plies), contest.phase
            try:
                try:
                    await ask(contest.game, self._apply, change, now)
                except TurnwireError as error:
                    if isinstance(error, RulesError) or error.code == Code.INTERNAL:
                        raise
                    refusal = error
                if contest.phase is Phase.JUDGING:
                    ruling = await consult(contest.game, contest.judge)
                    await ask(contest.game, contest.rule, ruling, time.monotonic())
            except (Exception, SystemExit):
                log.exception("the rules failed", extra={"game": self.header.id})
                contest.end(VOID)
            is_news = self._outline() != self._stored
            if is_news:
                await self._store()
            if wait != (len(contest.plies), contest.phase):  # the next wait begins only now
                self._lost.take()
                contest.excuse((told := time.monotonic()) - now, told)
            if is_news or not change:
                self._tell()
            if refusal:
                raise refusal

    def _apply(self, change: Change | None, now: float) -> None:
        contest = self.contest
        self._away = {colour for colour, member in self.seats.items() if not member.connections}
        for colour in self.seats:
            contest.leave(colour, now) if colour in self._away else contest.come_back(colour)
        is_preparing = bool(self._unready - self._away)
        if not (self._away or is_preparing):
            self._gathering_until, self._have_met = -inf, True
        self._mind_desertion(now)
        if not (self._is_running or self._venue.store.trouble) and now >= self._gathering_until:
            self._is_running, self._starts = True, self._starts + 1
            contest.start(time.monotonic())
        contest.tick(now)
        if change:
            change(contest, now)
            has_moved = len(contest.plies) > len(self.plies)
            if has_moved and now < self._gathering_until and not is_preparing:
                self._gathering_until = -inf
                self._apply(None, now)
        elif contest.phase in (Phase.PLAYING, Phase.MARKING):
            for colour in self._claiming_bots():
                if now >= contest.claimable_at(colour):
                    contest.claim(colour, now)

    def _mind_desertion(self, now: float) -> None:
        """Abort a game that two people have met for, and have both left without a move."""
        contest, everyone = self.contest, self.seats.keys()
        is_unplayed = self._have_met and not (contest.plies or self.header.timing.days)
        if is_unplayed and everyone == self._away == set(contest.terms.may_abort):
            self._lapses_at = min(self._lapses_at, now + self._venue.plan.absence)
        else:
            self._lapses_at = inf
        if now >= self._lapses_at:
            contest.end(ABORTED)

    def _claiming_bots(self) -> list[str]:
        return [c for c, member in self.seats.items() if member.is_bot and c not in self._away]

    def _outline(self) -> tuple[object, ...]:
        """It differs after any change that has to be stored."""
        contest = self.contest
        marks = contest.ruling and contest.ruling.dead
        waits = (*contest.offers, *contest.agreed), self._starts
        return len(contest.plies), contest.phase, marks, *waits

    async def _store(self) -> None:
        contest, store, outline = self.contest, self._venue.store, self._outline()
        kept = min(len(self.plies), len(contest.plies))
        if contest.outcome:
            record = replace(contest.record(), tags=self._first.tags, began=self._first.began)
            totals, rated = await store.write(
                stored_games.finish, self.header, record, contest.outcome
            )
            for colour, member in self.seats.items():
                member.finished = totals.get(member.name, member.finished)
                if rated and self.header.ladder:
                    member.ratings[self.header.ladder], self.changes[colour] = rated[member.name]
        else:
            added, state = [p[:4] for p in contest.plies[kept:]], contest.state(time.monotonic())
            dead = contest.ruling.dead if contest.ruling else None
            self._steps += 1
            step = GameChange(kept, added, state, dead, time.time() if self._is_running else None)
            await store.add_step(self.header.id, self._steps, step)
        self.plies[kept:], self._stored = contest.plies[kept:], outline

    def _describe(self) -> Fields:
        contest, now = self.contest, time.monotonic()
        claims = {colour: contest.claimable_at(colour) - now for colour in self.seats}
        return summary(contest, now) | {
            "serial": next(self._serials),
            "begun": contest.begun,
            "offers": list(contest.offers),
            "away": sorted(self._away),
            "claims": {c: ceil(max(wait, 0)) for c, wait in claims.items() if wait < inf},
            "changes": self.changes,
            "trouble": self._venue.store.trouble,
        }

    def _tell(self) -> None:
        was_over, self.state = self.is_over, self._describe()
        self.close()
        if not self.is_over:
            self._set_timer()
        elif not was_over:
            self._venue.ended(self)
        event = Broadcast(event="game", id=self.header.id, **self.state)
        for watcher in list(self.watchers):
            watcher.notify(event)

    def _set_timer(self) -> None:
        contest = self.contest
        due = contest.deadline
        if not (self._is_running or self._venue.store.trouble):
            due = self._gathering_until
        elif self._away:
            due = min([due, *map(contest.claimable_at, self._claiming_bots())])
        if (due := min(due, self._lapses_at)) < inf:
            wait = max(due - time.monotonic(), 0) + 0.002
            self._timer = asyncio.get_running_loop().call_later(wait, self.refresh)
