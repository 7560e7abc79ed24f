"""Reads the `[arena]` table of a host's file."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from turnwire.engine import Option, TurnwireError, new_game
from turnwire.engine.players.spec import create_engine
from turnwire.engine.rules.game import MAX_PLIES
from turnwire.engine.rules.registry import ARENA_RULESETS
from turnwire.engine.rules.user_rules import RULES_KEYS, load_rules_settings, load_ruleset
from turnwire.engine.support.toml import Table
from turnwire.protocol.errors import Code
from turnwire.protocol.words import read_ruleset
from turnwire.server.arena.accounts.registry import check_name
from turnwire.server.arena.plan import (
    DAY,
    HOUSE,
    MOST_DAYS,
    ArenaLimits,
    ArenaPlan,
    HousePlan,
    Ladder,
    Timing,
    require_two_players,
)
from turnwire.server.hosting.config import blaming

DB, TIME = "arena.db", "300+3"
_SETTINGS = (
    Option("cgos-port", "int", minimum=0, maximum=65535),
    Option("sign-up", "bool"),
    Option("plain-passwords", "bool"),
    Option("lag", "float", minimum=0, maximum=10),
    Option("absence", "float", minimum=0.1, maximum=DAY),
    Option("max-plies", "int", minimum=2, maximum=MAX_PLIES),
)
_OPENING = Option("opening-plies", "int", minimum=0, maximum=100)
_LADDER_KEYS = ("ruleset", "time", "byo-yomi", "days", _OPENING.name, *RULES_KEYS)
_MOVE_TIME = Option("move-time", "float", minimum=0.001, maximum=3600)
_RATING = Option("rating", "float", minimum=-5000, maximum=10000)


def ladder_of(ruleset: str, timing: Timing, name: str | None = None) -> Ladder:
    """Without a name it is named for its ruleset, as that was written."""
    game = new_game(ruleset)
    require_two_players(game)
    timing.check()
    if not (timing.is_live or timing.days):
        raise TurnwireError(Code.BAD_ARGUMENT, "a ladder needs a time")
    chosen = read_ruleset(ruleset)[1]
    words = " ".join([game.name, *chosen.values()]).lower()
    name = name or "-".join(re.findall(r"[a-z0-9.]+", words))[:32]
    return Ladder(name, game.ruleset, timing, chosen=chosen)


def usual_ladders(time: str = TIME) -> tuple[Ladder, ...]:
    return tuple(ladder_of(ruleset, Timing(time)) for ruleset in ARENA_RULESETS)


def usual_plan() -> ArenaPlan:
    return ArenaPlan(Path(DB), usual_ladders(), HOUSE)


def read_arena(table: Table) -> ArenaPlan:
    table.allow(["db", "ladders", "house", "limits", *(option.name for option in _SETTINGS)])
    limits = table.table("limits").allow(ArenaLimits._fields)
    counts = (
        Option(f.replace("_", "-"), "int", minimum=1, maximum=10**9) for f in ArenaLimits._fields
    )
    ladders = table.table("ladders")
    return ArenaPlan(
        table.file("db") or table.path.with_name(DB),
        tuple(_read_ladder(name, ladders) for name in _names(ladders)) or usual_ladders(),
        _read_house(table),
        limits=ArenaLimits(**_given(limits, counts)),
        **_given(table, _SETTINGS),
    )


def _given(table: Table, options: Iterable[Option]) -> dict[str, Any]:
    return {o.name.replace("-", "_"): table.value(o) for o in options if o.name in table}


def _names(table: Table) -> list[str]:
    for name in (names := table.keys()):
        with blaming(table, name):
            check_name(name)
    return names


def _read_ladder(name: str, ladders: Table) -> Ladder:
    table = ladders.table(name).allow(_LADDER_KEYS)
    days = _given(table, [Option("days", "int", minimum=1, maximum=MOST_DAYS)]).get("days")
    time = str(table.raw("time")) if "time" in table else None
    timing = Timing(time, table.text("byo-yomi"), days)
    with blaming(table, next((key for key in ("time", "byo-yomi") if key in table), "days")):
        timing.check()
    refereed = load_rules_settings(table)
    with blaming(table, "ruleset"):
        ruleset = load_ruleset(table.text("ruleset") or refereed or name, table.path.parent)
        ladder = ladder_of(ruleset, timing if any(timing) else Timing(TIME), name)
    return ladder._replace(**_given(table, [_OPENING]))


def _read_house(arena: Table) -> tuple[HousePlan, ...]:
    if isinstance(wanted := arena.raw("house"), bool | None):
        return () if wanted is False else HOUSE
    house = arena.table("house")
    return tuple(_read_house_bot(name, house.table(name)) for name in _names(house))


def _read_house_bot(name: str, table: Table) -> HousePlan:
    table.allow(["engine", "options", _MOVE_TIME.name, _RATING.name])
    spec = table.text("engine") or "builtin"
    with blaming(table, "engine"):
        create_engine(spec)
    return HousePlan(name, spec, table.settings("options"), **_given(table, [_MOVE_TIME, _RATING]))
