"""What a `Contest` tells its listener. Each event comes once its change is whole."""

from typing import Literal, NamedTuple

from turnwire.engine.records.record import RecordedPly
from turnwire.protocol.values import Outcome

Offer = Literal["draw", "take-back"]


class Moved(NamedTuple):
    """Any offer has lapsed, but the mover's own of a draw."""

    ply: int
    """Counted from 1, with the opening's."""
    entry: RecordedPly


class Offered(NamedTuple):
    player: str
    offer: Offer


class Declined(NamedTuple):
    player: str
    offer: Offer


class TookBack(NamedTuple):
    plies: int
    """How many are left."""


class Marked(NamedTuple):
    """Marking has begun, a mark has changed, or one player has agreed."""

    dead: tuple[str, ...]
    agreed: tuple[str, ...]


class PlayedOn(NamedTuple):
    player: str | None
    """Who asked for it; None if the time for marking ran out."""


class Ended(NamedTuple):
    outcome: Outcome


Event = Moved | Offered | Declined | TookBack | Marked | PlayedOn | Ended
