"""Commands that referee a session's game for a client that plays both sides, like the browser."""

from collections.abc import Callable
from math import inf
from time import monotonic
from typing import TYPE_CHECKING

from turnwire.engine.rules.asking import ask_judged
from turnwire.engine.rules.families import Markable
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.native.fields import Fields
from turnwire.server.handlers.files import within_limit
from turnwire.server.handlers.registry import handles
from turnwire.server.session import Session

if TYPE_CHECKING:
    from turnwire.engine.contest.contest import Contest


@handles("contest-start")
async def start(
    session: Session, text: str, used: float = 0.0, marking: bool = True, resumed: bool = False
) -> Fields:
    from turnwire.engine.contest.from_record import contest_from_record
    from turnwire.engine.records.formats import read_records

    def read() -> "Contest":
        record = next(read_records(text, ruleset, variations=False))
        return contest_from_record(record, used, marking=inf if marking else None, resumed=resumed)

    ruleset = session.game.ruleset
    contest = await within_limit(session, read)
    session.begin(contest.game)
    session.contest = contest
    return await state(session)


@handles("contest")
async def state(session: Session) -> Fields:
    return await _update(session, lambda contest, now: None)


@handles("contest-run")
async def run(session: Session, running: bool) -> Fields:
    def switch(contest: "Contest", now: float) -> None:
        contest.pause(now)
        if running:
            contest.start(now)

    return await _update(session, switch)


@handles("contest-play")
async def play(session: Session, move: str) -> Fields:
    return await _update(session, lambda contest, now: contest.play(contest.game.turn, move, now))


@handles("contest-act")
async def act(session: Session, colour: str, act: str) -> Fields:
    def do(contest: "Contest", now: float) -> None:
        acts = {"resign": contest.resign, "agree": contest.agree, "play-on": contest.play_on}
        acts[act](contest.game.find_player(colour), now)

    return await _update(session, do)


@handles("contest-mark")
async def mark(session: Session, colour: str, cell: str) -> Fields:
    game = session.game
    if not isinstance(game, Markable):
        raise TurnwireError(Code.UNSUPPORTED, f"{game.name} has no dead stones to mark")
    return await _update(session, lambda it, now: it.mark(game.find_player(colour), cell, now))


async def _update(session: Session, change: Callable[["Contest", float], object]) -> Fields:
    """Advances the clock, makes the change, judges the game if due, and returns the summary."""
    from turnwire.engine.contest.summary import summary
    from turnwire.engine.contest.terms import Phase

    contest, game, now = session.contest, session.game, monotonic()
    if not contest or contest.game is not game or _has_moved(contest):
        raise TurnwireError(Code.NOT_FOUND, "this game is no contest: send contest-start first")

    def step() -> Fields:
        contest.tick(now)
        change(contest, now)
        if contest.phase is Phase.JUDGING:
            contest.rule(contest.judge(), now)
        return summary(contest, monotonic())

    reply = await ask_judged(game, step)
    session.game = contest.game
    return reply


def _has_moved(contest: "Contest") -> bool:
    """Tells whether a command outside the contest has played or undone a move in its game."""
    return [ply[:2] for ply in contest.plies] != contest.game.history
