"""Making a contest from a saved game, so that play can go on from its last move."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from turnwire.engine.contest.clock import Clocks, time_shown
from turnwire.engine.contest.contest import Contest
from turnwire.engine.contest.terms import Phase, State, Terms
from turnwire.engine.contest.time_control import TimeControl, read_overtime, read_time
from turnwire.engine.records.record import Record, RecordedPly
from turnwire.engine.rules.families import Markable
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import Clock


def contest_from_record(
    record: Record, used: float, *, marking: float | None, resumed: bool
) -> Contest:
    """Returns a contest that goes on after the last ply, whatever result the record has.

    `used` is the time that the next move has already taken. After two passes, the record's `dead`
    are the marks so far, and `resumed` says that the players chose to play on. This may run Go's
    judge, so call it off the event loop.
    """
    game = record.game()
    can_mark = game.over and isinstance(game, Markable) and game.markable
    if resumed and not can_mark:
        raise TurnwireError(Code.BAD_ARGUMENT, "this game has not stopped for marking dead stones")
    if resumed or not can_mark:
        record = replace(record, dead=None)
    counting = Phase.JUDGING if record.dead is None else Phase.MARKING
    phase = counting if game.over and not resumed else Phase.PLAYING
    stated = {player: _control(record.tags, player).clock for player in game.players}
    clocks = {player: clock for player, clock in stated.items() if clock}
    record = replace(record, plies=tuple(_timed(record, clocks)))
    return Contest.restore(record, Terms(clocks, marking=marking), State(phase, used, (), ()))


def _control(tags: Mapping[str, str], player: str) -> TimeControl:
    """Reads a player's time control from the tags. A description in free words gives no clock."""

    def tag(name: str) -> str:
        return tags.get(player.title() + name) or tags.get(name, "")

    control = TimeControl()
    with suppress(TurnwireError):
        control = read_time("time", tag("TimeControl") or tag("MainTime"), minutes=False)
    with suppress(TurnwireError):
        control = replace(control, overtime=read_overtime("time", tag("Overtime").split(" ")[0]))
    return control if control.base or control.overtime else TimeControl()


def _timed(record: Record, starts: Mapping[str, Clock]) -> Iterator[RecordedPly]:
    """Works out how long each move took, since most files give only the time left after it."""
    clocks = Clocks(starts)
    for ply in record.plies:
        clock, seconds = clocks.now.get(ply.player), ply.seconds
        if clock and seconds is None and ply.clock is not None:
            seconds = max(time_shown(clock) + clock.increment - ply.clock, 0.0)
        if seconds is not None:
            clocks.charge(ply.player, seconds)
        yield ply._replace(seconds=seconds)
