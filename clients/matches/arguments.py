"""Reads the arguments of `turnwire.clients.match` as the command's flags are read."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import partial
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from turnwire.clients.matches.code_digest import digest_of_code
from turnwire.clients.matches.starting import request_for
from turnwire.clients.tournament.config.request import EventRequest
from turnwire.clients.tournament.config.settings import SETTINGS
from turnwire.engine.players.plugin import CodeSpec
from turnwire.engine.rules import user_rules
from turnwire.engine.rules.game import Game
from turnwire.engine.support.parcel import Parcel
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.words import write_fields

PythonPlayer = str | os.PathLike[str] | Callable[..., Any]

_FLAGS = [name.replace("-", "_") for name in (*SETTINGS, "player", *user_rules.RULES_KEYS)]


def read_arguments(
    players: Sequence[PythonPlayer], ruleset: object, flags: Mapping[str, Any]
) -> EventRequest:
    """Returns the request that the arguments make. A flag that is None counts as not given."""
    for name in flags:
        if name not in _FLAGS:
            hint = "".join(f"; did you mean {near}?" for near in get_close_matches(name, _FLAGS, 1))
            raise TypeError(f"match() got an unexpected keyword argument {name!r}{hint}")
    given = {name: _plain(value) for name, value in flags.items() if value is not None}
    descriptions = _descriptions(given.pop("player", {}))
    if rules := _load_rules(ruleset, given.pop("variants", []), given.pop("referee", None)):
        given["ruleset"] = rules
    if isinstance(clock := given.get("time"), list):
        given["time"] = "+".join(map(str, clock))
    request = request_for(list(map(_spec, players)))
    for player in request.players:
        if isinstance(player.spec, CodeSpec):
            player.name = player.spec.name
    request.override({name.replace("_", "-"): value for name, value in given.items()})
    for who, words in descriptions:
        request.describe_player(who, words)
    if "ruleset" not in request.values:
        raise TurnwireError(Code.BAD_ARGUMENT, "ruleset is needed")
    return request


def _plain(value: Any) -> Any:
    """Returns a path, a NumPy number or a sequence as a TOML file would give it."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Real) and not isinstance(value, bool):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    is_sequence = isinstance(value, Iterable) and not isinstance(value, str)
    return list(map(_plain, value)) if is_sequence else value


def _descriptions(described: Any) -> list[tuple[str, str]]:
    """Returns the two values of each `--player`."""
    try:
        return [
            (str(who), words if isinstance(words, str) else write_fields(dict(words)))
            for who, words in dict(described).items()
        ]
    except (TypeError, ValueError):
        form = '{1: "name=new", "all": {"hash": 16}}'
        message = f"player is written like {form}, not {shown(described)}"
        raise TurnwireError(Code.BAD_ARGUMENT, message) from None


def _load_rules(ruleset: object, variants: str | list[str], referee: str | None) -> str | None:
    """Loads the user's own rules, and returns the ruleset's name with its options."""
    for path in [variants] if isinstance(variants, str) else variants:
        user_rules.load_variants(Path(path))
    refereed = user_rules.load_referee(referee) if referee else None
    if ruleset is None:
        return refereed
    if isinstance(ruleset, type) and issubclass(ruleset, Game):
        name = user_rules.load_class(ruleset, digest_of_code)
    elif isinstance(ruleset, str | os.PathLike):
        name = user_rules.load_ruleset(os.fspath(ruleset))
    else:
        message = f"ruleset is a name, a file or a subclass of Game, not {shown(ruleset)}"
        raise TurnwireError(Code.BAD_ARGUMENT, message)
    if refereed:
        user_rules.require_refereed(refereed, name)
    return name


def _spec(player: PythonPlayer) -> str:
    if isinstance(player, str | os.PathLike):
        return os.fspath(player)
    if not callable(player):
        message = f"a player is a spec or a function, not {shown(player)}"
        raise TurnwireError(Code.BAD_ARGUMENT, message)
    named = player.func if isinstance(player, partial) else player
    name = getattr(named, "__name__", type(named).__name__).strip("<>")
    return CodeSpec.of(name, Parcel.of(player, name), digest_of_code(player))
