"""What the players of a game call it, its sides and its endings, and how they explain its rules."""

import tomllib
from collections.abc import Mapping
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from turnwire.engine.rules.game import OWN_GAMES
from turnwire.engine.rules.notation import Notation
from turnwire.engine.rules.ruleset import Ruleset
from turnwire.engine.rules.traits import Trait
from turnwire.protocol.native.fields import Fields

Table = Mapping[str, Any]

NAMING = ("title", "aliases", "rank", "same-as")
"""The keys that are true of one ruleset alone, so that its relatives do not inherit them."""
_FOR_GUIS = ("aliases", "rank", "same-as", "sides", "wins", "draws", "count", "labels", "hidden")


class Presentation(Trait):
    """A game's table in the `games.toml` of its home. docs/game-graphics.md lists the keys."""

    module = "presentation"

    @cached_property
    def table(self) -> Table:
        return find_table(self.rules.homes, self.rules.name.partition(":")[2])

    @property
    def sides(self) -> dict[str, str]:
        """What people call each of `players` within a sentence, such as `sente` for `white`."""
        players = self.rules.players
        names = [name.lower() for name in self.table.get("sides", ())]
        return dict(zip(players, names or players, strict=True))


def describe(ruleset: Ruleset) -> Fields:
    """Returns all that a GUI is told of a ruleset."""
    table, homes = Presentation.of(ruleset).table, ruleset.game_class.homes
    fields = ruleset.described() | {key: table[key] for key in _FOR_GUIS if key in table}
    if homes:
        fields |= {"home": home_name(homes[0])}
    return fields | ({} if type(Notation.of(ruleset)) is Notation else {"notation": True})


def home_name(package: str) -> str:
    """Returns the name by which the browser knows a home, such as `fairy.shogi`."""
    return package.removeprefix(OWN_GAMES)


def find_table(homes: tuple[str, ...], name: str) -> Table:
    """Returns a game's table, on top of that of the relative that it is `like`."""
    own = next((tables[name] for tables in map(_read_tables, homes) if name in tables), {})
    return derived(find_table(homes, own["like"]), own) if "like" in own else own


def derived(parent: Table, own: Table) -> Table:
    """Returns a table with the keys that it inherits. Inner tables are merged key by key."""
    kept = {key: value for key, value in parent.items() if key not in NAMING}
    merged = {key: kept.get(key, {}) | own[key] for key in own if isinstance(own[key], dict)}
    return {**kept, **own, **merged}


@cache
def _read_tables(home: str) -> dict[str, Table]:
    file = files(home) / "games.toml"
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}
