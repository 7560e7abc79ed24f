"""All that an operator decides about an arena."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from turnwire.engine.contest.time_control import Overtime, TimeControl, read_overtime, read_time
from turnwire.engine.rules.game import Game
from turnwire.protocol.errors import Code, TurnwireError

DAY = 86400
MOST_DAYS = 30
"""For one move, with or without a clock."""


class Timing(NamedTuple):
    """A game's clock, as people write it. With nothing set there is none."""

    time: str | None = None
    byo_yomi: str | None = None
    days: int | None = None

    def check(self) -> None:
        if self.days and (self.is_live or self.days > MOST_DAYS):
            message = f"days is at most {MOST_DAYS}, and takes the place of time"
            raise TurnwireError(Code.BAD_ARGUMENT, message)
        self.control.check()

    @property
    def control(self) -> TimeControl:
        control = TimeControl() if self.time is None else read_time("time", self.time)
        overtime = None if self.byo_yomi is None else read_overtime("byo-yomi", self.byo_yomi)
        return replace(control, overtime=Overtime(self.days * DAY) if self.days else overtime)

    @property
    def is_live(self) -> bool:
        """Whether its players are expected to stay."""
        return bool(self.time or self.byo_yomi)

    @property
    def tags(self) -> dict[str, str]:
        control = self.control
        tags = {
            "TimeControl": control.time,
            "Overtime": control.overtime and control.overtime.named,
        }
        return {name: str(value) for name, value in tags.items() if value}


class Ladder(NamedTuple):
    name: str
    ruleset: str
    """With all of its options."""
    timing: Timing
    opening_plies: int = 2
    """Random moves that begin a game between bots."""
    chosen: Mapping[str, object] = {}
    """The options that the operator gave. Where they pick no start among many, one is drawn."""


class HousePlan(NamedTuple):
    name: str
    spec: str = "builtin"
    settings: Mapping[str, object] = {}
    move_time: float = 1.0
    rating: float | None = None
    """Where it is held, on every ladder. With None it is rated as anyone is."""


HOUSE = (
    HousePlan("house-novice", settings={"skill": 0}, move_time=0.1),
    HousePlan("house-club", settings={"skill": 10}, move_time=0.3, rating=1500),
    HousePlan("house-master"),
)


class ArenaLimits(NamedTuple):
    """Each down to `acts` is for one account or guest. An address has `per_address` times as
    much, except for sign-ups, which only an address has. What its guests do never counts
    against its accounts."""

    wrong_passwords: int = 10
    """In ten minutes, from one address."""
    logins: int = 30
    """A minute."""
    sign_ups: int = 30
    """An hour."""
    seeks: int = 20
    """A minute."""
    open_seeks: int = 5
    games: int = 20
    """At once."""
    acts: int = 60
    """A minute: offers, marks and all else but moves."""
    per_address: int = 4
    house_games: int = 8
    house_games_each: int = 2
    """How many of those one player may have."""
    all_games: int = 5000
    """In progress, and so many seeks again."""


class ArenaPlan(NamedTuple):
    db: Path | None = None
    """With None, all is in memory, and there are only guests."""
    ladders: tuple[Ladder, ...] = ()
    house: tuple[HousePlan, ...] = ()
    cgos_port: int | None = None
    limits: ArenaLimits = ArenaLimits()
    sign_up: bool = True
    plain_passwords: bool = False
    """The operator's consent to passwords without TLS, beyond loopback."""
    lag: float = 0.3
    """The most seconds of a move that are forgiven."""
    absence: float = 60.0
    max_plies: int = 2000


def require_two_players(game: Game) -> None:
    if len(game.players) != 2:
        raise TurnwireError(Code.UNSUPPORTED, f"{game.name} is not a game for two players")
