"""One game of an event, from its assignment to its result."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from operator import attrgetter

from turnwire.clients.tournament.feed import Listener
from turnwire.clients.tournament.fingerprints.machine import machine
from turnwire.clients.tournament.plan import Plan, Player
from turnwire.clients.tournament.results import Assignment, FinishedGame, Opening, Result, set_up
from turnwire.clients.tournament.running.entrant import transcript_of
from turnwire.clients.tournament.running.move_feed import MoveFeed
from turnwire.clients.tournament.tablebase import tablebase
from turnwire.engine.contest.adjudicators import Adjudicator, DrawByScore, WinByScore
from turnwire.engine.contest.clock import time_shown
from turnwire.engine.contest.contest import Contest
from turnwire.engine.contest.terms import Terms
from turnwire.engine.driver.driver import Starter
from turnwire.engine.driver.local import LocalDriver
from turnwire.engine.driver.solver import SolverDriver
from turnwire.engine.records.record import Record
from turnwire.engine.records.writing import one_line
from turnwire.engine.rules.game import MAX_PLIES
from turnwire.engine.support.redaction import conceal_traffic

_PUZZLE_PLIES = 1000


class EventGame:
    """Sets a game up under the event's plan, has a driver play it, and describes the result."""

    def __init__(
        self, plan: Plan, assignment: Assignment, timeout: float, listener: Listener | None = None
    ) -> None:
        """Sets the game up, which may be slow. `timeout` bounds each wait that no clock does."""
        self.needs_restart: set[str] = set()
        """After `run`, the colours whose engines must not be trusted with another game."""
        self._plan, self._assignment = plan, assignment
        self._timeout, self._listener = timeout, listener
        game = set_up(plan.ruleset, assignment.opening)
        seats = assignment.fixture.seats
        seated = [_with_scaled_times(plan.players[seat], assignment.scale) for seat in seats]
        self._players = dict(zip(game.players, seated, strict=True))
        self._names = {colour: player.name for colour, player in self._players.items()}
        self._contest = Contest(game, self._terms(), self._names)

    async def run(self, starters: Mapping[str, Starter]) -> FinishedGame:
        """Plays the game, or raises `GameInterrupted` if it must be played again."""
        began = datetime.now(UTC).isoformat(timespec="seconds")
        self._announce_start()
        limits = {colour: player.control.limit for colour, player in self._players.items()}
        number, listener = self._assignment.number, self._listener
        feed = MoveFeed(number, self._contest, listener) if listener else None
        driver_class = LocalDriver if len(starters) > 1 else SolverDriver
        on_move = feed.note_move if feed else None
        driver = driver_class(self._contest, limits, self._timeout, on_move)
        try:
            await driver.run(starters)
        finally:
            if feed:
                feed.flush()
        self.needs_restart = driver.needs_restart
        return self._finish(driver, began)

    def _finish(self, driver: LocalDriver, began: str) -> FinishedGame:
        record = replace(driver.contest.record(), began=began, claims=driver.claims)
        assert record.outcome
        fixture, failure = self._assignment.fixture, driver.failure
        culprit, detail, last_lines = None, failure.cause if failure else "", ""
        if failure and (culprit := failure.culprit):
            detail = self._players[culprit].blame(detail)
            engine = driver.engines.get(culprit)
            if transcript := engine and transcript_of(engine):
                last_lines = transcript.last_lines()
        played = f"{fixture.seats} {record.start} {' '.join(record.moves)}"
        result = Result(
            self._assignment.number,
            fixture,
            self._names,
            record.outcome.winner,
            record.outcome.reason,
            one_line(conceal_traffic(detail)),
            culprit,
            self._dispute(record),
            plies=len(record.plies),
            seconds=round(sum(filter(None, map(attrgetter("seconds"), record.plies)), 0.0), 4),
            last_lines=last_lines,
            opening=str(Opening(record.start, self._assignment.opening.moves)),
            moves_hash=hashlib.blake2b(played.encode(), digest_size=8).digest(),
            machine=machine(),
            scale=self._assignment.scale,
        )
        return FinishedGame(result, record)

    def _terms(self) -> Terms:
        plan = self._plan
        controls = {colour: player.control for colour, player in self._players.items()}
        clocks = {colour: c.clock for colour, c in controls.items() if c.clock}
        move_times = {colour: self._timeout - plan.margin for colour in controls.keys() - clocks}
        move_times |= {colour: c.move_time for colour, c in controls.items() if c.move_time}
        adjudicators: list[Adjudicator] = []
        adjudicators += [tablebase(plan.syzygy, plan.ruleset)] if plan.syzygy else []
        adjudicators += [WinByScore(*plan.win_score)] if plan.win_score else []
        adjudicators += [DrawByScore(*plan.draw_score)] if plan.draw_score else []
        max_plies = plan.max_plies or (MAX_PLIES if len(controls) > 1 else _PUZZLE_PLIES)
        return Terms(
            clocks,
            move_times,
            plan.margin,
            max_plies,
            adjudicators,
            marking=self._timeout,
            marks_only_doubts=True,
        )

    def _announce_start(self) -> None:
        if self._listener:
            (number, fixture, *_), game = self._assignment, self._contest.game
            event = {"event": "start", "game": number, "round": fixture.round}
            event |= {"ruleset": self._plan.ruleset, "players": self._names}
            clocks = {
                colour: time_shown(clock) for colour, clock in self._contest.clocks.now.items()
            }
            self._listener(event | {"start": game.start, "moves": game.moves, "clocks": clocks})

    def _dispute(self, record: Record) -> str:
        """Describes each engine's own count of the game that contradicts ours."""
        if not (record.score and record.outcome and record.outcome.winner):
            return ""
        loser = f"{self._contest.game.opponent(record.outcome.winner)[0]}+".upper()
        return "; ".join(
            f"{self._names[colour]} counts {claim}"
            for colour, claim in record.claims.items()
            if claim.upper().startswith(loser)
        )


def _with_scaled_times(player: Player, scale: float) -> Player:
    """Scales a player's times, unless it is remote and so does not think on this machine."""
    if scale == 1 or player.is_remote:
        return player
    return replace(player, control=player.control.scaled(scale))
