"""What a user has said about an event, in flags and in TOML."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from turnwire.clients.tournament.config.settings import LIMITS, PLAYER_NAME, SETTINGS
from turnwire.clients.tournament.plan import ENVIRONMENT, PATH_WORDS, WORDS
from turnwire.engine.rules.user_rules import RULES_KEYS, load_rules_settings, load_ruleset
from turnwire.engine.support.redaction import conceal
from turnwire.engine.support.toml import Table, read_toml
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option, Value
from turnwire.protocol.words import read_words, write_word


@dataclass
class PlayerRequest:
    """What has been said about one player."""

    spec: str
    name: str | None = None
    limits: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Value] = field(default_factory=dict)
    words: dict[str, Value] = field(default_factory=dict)


@dataclass
class EventRequest:
    """What has been said about an event. Each value is valid, but they may not fit together."""

    entries: list[PlayerRequest] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)

    @property
    def accepts_changes(self) -> bool:
        return bool(self.values.get("accept-changes"))

    def override(self, given: dict[str, object]) -> None:
        """Take in flags."""
        values = {name: SETTINGS[name].read(raw) for name, raw in given.items()}
        self.values = overridden(self.values, values)

    def describe(self, who: str, text: str) -> None:
        """Take in `key=value` words for a player, counted from 1, or for `all`."""
        numbered = {str(number): [entry] for number, entry in enumerate(self.entries, 1)}
        entries = (numbered | {"all": self.entries}).get(who.lower())
        plain, named = read_words(text)
        if entries is None or plain:
            form = f"a number from 1 to {len(self.entries)} or all, and key=value words"
            given = shown(who) if entries is None else shown(conceal(plain[0]))
            raise TurnwireError(Code.BAD_ARGUMENT, f"--player takes {form}, not {given}")
        for entry in entries:
            for key, raw in named.items():
                name = key.lower().replace("_", "-")
                if name == "name":
                    entry.name = PLAYER_NAME.read(raw)
                elif name in LIMITS:
                    entry.limits[name] = SETTINGS[name].read(raw)
                elif name in WORDS:
                    entry.words[name] = raw
                elif name.startswith(ENVIRONMENT):
                    entry.words[ENVIRONMENT + key[len(ENVIRONMENT) :]] = raw
                else:
                    entry.options[re.sub(r"(?i)^option\.", "", key)] = raw


def overridden(values: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """A limit that is given replaces the whole limit, but overtime alone is added to it."""
    if given.keys() & set(LIMITS) - {"byo-yomi"}:
        values = {name: value for name, value in values.items() if name not in LIMITS}
    return values | given


def read_request(path: str) -> EventRequest:
    """A TOML file of settings and `[[player]]` tables. Its paths are relative to itself."""
    table = read_toml(path).allow([*SETTINGS, "player", *RULES_KEYS])
    refereed = load_rules_settings(table)
    values = _values(table, *SETTINGS)
    if refereed:
        values.setdefault("ruleset", SETTINGS["ruleset"].read(refereed))
    for name, value in values.items():
        if isinstance(value, Path):
            values[name] = table.file(name)
        elif name == "feed" and value != "-" and "://" not in value:
            values[name] = str(table.file(name))
    return EventRequest([_entry(player) for player in table.tables("player")], values)


def _entry(table: Table) -> PlayerRequest:
    spec = table.allow(["engine", "name", "options", "env", *WORDS, *LIMITS]).text("engine")
    if not spec:
        raise table.error("player", 'a player needs an engine, such as engine = "builtin"')
    words = {ENVIRONMENT + name: value for name, value in table.settings("env").items()}
    for word in filter(table.__contains__, WORDS):
        value = table.file(word) if word in PATH_WORDS else table.value(Option(word, "bool"))
        words[word] = write_word(value)
    limits, options = _values(table, *LIMITS), table.settings("options")
    return PlayerRequest(spec, table.text("name"), limits, options, words)


def _values(table: Table, *names: str) -> dict[str, Any]:
    values = {}
    for name in filter(table.__contains__, names):
        try:
            raw = table.raw(name)
            if name == "ruleset" and isinstance(raw, str):
                raw = load_ruleset(raw, table.path.parent)
            values[name] = SETTINGS[name].read(raw)
        except TurnwireError as error:
            raise table.error(name, error.message) from None
    return values
