"""What a contest is played under, and where it stands beyond its record."""

from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from math import inf
from types import MappingProxyType
from typing import NamedTuple

from turnwire.engine.contest.adjudicators import Adjudicator
from turnwire.engine.contest.events import Offer
from turnwire.engine.rules.game import MAX_PLIES
from turnwire.protocol.values import Clock


class Terms(NamedTuple):
    """One value may serve any number of games. Times are in seconds."""

    clocks: Mapping[str, Clock] = MappingProxyType({})
    """What each player begins with. One with no clock has no limit."""
    move_times: Mapping[str, float] = MappingProxyType({})
    """The longest that a player's move may take, whatever its clock holds."""
    margin: float = 0.0
    """How late a move may be without losing, and the most lag that a move is not charged for."""
    max_plies: int = MAX_PLIES
    """At this length a game is counted if it has a count, or else drawn."""
    adjudicators: Sequence[Adjudicator] = ()
    """The first to give an outcome decides."""
    marking: float | None = None
    """How long the players have to answer each change of the marks on dead stones. With None
    they mark nothing, and our guess decides."""
    absence: float = inf
    """How long a player may be away before the other can claim the game."""
    marks_only_doubts: bool = False
    """Whether the players mark dead stones only when our judge is unsure of them."""
    may_abort: Collection[str] = ()
    """The players who can back out until both sides have moved: if one leaves, it is aborted."""
    is_rated: bool = False
    """Whether it is also aborted if one of those resigns or runs out of time before then."""
    first_move_time: float = inf
    """Until both sides have moved, a player who takes longer than this is taken to have left."""


class Phase(StrEnum):
    PLAYING = "playing"
    JUDGING = "judging"
    """The caller owes it `rule(judge())`. No clock runs."""
    MARKING = "marking"
    OVER = "over"


class State(NamedTuple):
    """With the record and the terms, all that `Contest.restore` needs. It survives JSON."""

    phase: Phase
    used: float
    """The seconds gone of the present wait."""
    offers: Sequence[tuple[str, Offer]]
    """Those that stand, each with its maker."""
    agreed: Sequence[str]
    """Who has accepted the marks."""
