"""Sends a game's moves to the feed. The worker writes their lines, so that the manager need not."""

import asyncio

import msgspec

from turnwire.clients.tournament.feed import MOVES, Listener
from turnwire.engine.contest.contest import Contest

_DELAY = 0.02
"""The seconds for which a move waits, so that quick moves travel together."""


class _MoveEvent(msgspec.Struct, tag="move", tag_field="event", omit_defaults=True, gc=False):
    """A `move` line of the feed. It ends with the fields of `Evaluation`."""

    game: int
    ply: int
    player: str
    move: str
    seconds: float | None = None
    clock: float | None = None
    score: int | None = None
    mate: int | None = None
    winrate: float | None = None
    depth: int | None = None
    nodes: int | None = None


class MoveFeed:
    """Follows one game. Call `note_move` after each move, and `flush` at the end."""

    def __init__(self, number: int, contest: Contest, listener: Listener) -> None:
        self._number, self._listener = number, listener
        self._plies, self._sent = contest.plies, len(contest.plies)
        self._timer: asyncio.TimerHandle | None = None

    def note_move(self, contest: Contest) -> None:
        if not self._timer:
            self._plies = contest.plies  # A puzzle's driver may have replaced the contest.
            self._timer = asyncio.get_running_loop().call_later(_DELAY, self.flush)

    def flush(self) -> None:
        if not self._timer:
            return
        self._timer.cancel()
        number, unsent = self._number, enumerate(self._plies[self._sent :], self._sent + 1)
        self._timer, self._sent = None, len(self._plies)
        events = [
            _MoveEvent(number, ply, p.player, p.move, p.seconds, p.clock, *p.evaluation or ())
            for ply, p in unsent
        ]
        array = msgspec.json.format(msgspec.json.encode(events), indent=0)
        # No string can contain this, since its quotes would be escaped there.
        lines = array[1:-1].replace(b'}, {"event"', b'}\n{"event"') + b"\n"
        self._listener({"event": MOVES, "game": number, "lines": lines})
