"""The events that a `Contest` sends to its listener, each after its change is complete."""

from typing import Literal, NamedTuple

from turnwire.engine.records.record import RecordedPly
from turnwire.protocol.values import Outcome

Offer = Literal["draw", "take-back"]


class Moved(NamedTuple):
    """A move was made. Every offer has lapsed, except the mover's own offer of a draw."""

    ply: int
    """The move's number, counted from 1 and including the opening's moves."""
    entry: RecordedPly


class Offered(NamedTuple):
    player: str
    offer: Offer


class Declined(NamedTuple):
    player: str
    offer: Offer


class TookBack(NamedTuple):
    plies: int
    """How many plies are left."""


class Marked(NamedTuple):
    """Marking has begun, a mark has changed, or one player has agreed."""

    dead: tuple[str, ...]
    agreed: tuple[str, ...]


class PlayedOn(NamedTuple):
    player: str | None
    """The player who asked to play on, or None if the time for marking ran out."""


class Ended(NamedTuple):
    outcome: Outcome


Event = Moved | Offered | Declined | TookBack | Marked | PlayedOn | Ended
