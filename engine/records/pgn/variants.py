"""Finds which game a PGN's tags name."""

import re
from collections.abc import Mapping
from contextlib import suppress

from turnwire.engine.records.reading import bad_file
from turnwire.engine.rules.presentation import Presentation
from turnwire.engine.rules.registry import CHESS_RULESET, catalogue, find_ruleset
from turnwire.engine.rules.ruleset import Ruleset
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.words import write_fields

RED_VARIANT = "xiangqi"
"""The game whose PGN has a `Red` tag in place of `White`, and no `Variant`."""
_STANDARD_CHESS = ("standard", "normal", "chess", "fromposition")
_OTHER_NAMES = dict.fromkeys(("fischerandom", "fischerrandom", "wild/fr", "960"), "chess960")
_OTHER_NAMES |= {"threecheck": "3check", "fivecheck": "5check", "chinesechess": RED_VARIANT}


def stated_variant(tags: Mapping[str, str]) -> str:
    """Returns the variant that some tags state, or nothing. Their names are in lower case."""
    is_red = "red" in tags or _OTHER_NAMES.get(_joined(tags.get("game", ""))) == RED_VARIANT
    return tags.get("variant") or (RED_VARIANT if is_red else "")


def variant_ruleset(variant: str) -> str:
    """Returns the ruleset for a variant's name in UCI or CECP, or among its own players.

    A name such as `Seirawan960` is that variant, since its `FEN` shows the shuffled start.
    """
    variant, joined = variant.lower(), _joined(variant)
    if joined in _STANDARD_CHESS:
        return CHESS_RULESET
    for name in (_OTHER_NAMES.get(joined, joined), variant, joined.removesuffix("960")):
        try:
            return find_ruleset(name).name
        except TurnwireError as error:
            if error.code != Code.NOT_FOUND:
                raise
    for entry in catalogue():
        with suppress(TurnwireError):
            rules = entry.load()
            if not entry.provider.prefix and variant in rules.variants:
                return f"{rules.name} {write_fields(rules.variants[variant])}"
            if entry.provider.prefix and joined in _usual_names(rules):
                return rules.name
    raise bad_file(f"no ruleset plays the variant {shown(variant)}")


def _usual_names(rules: Ruleset) -> list[str]:
    """Returns a game's title and aliases, unless another ruleset is listed in its place."""
    table = Presentation.of(rules).table
    return [] if "same-as" in table else [*map(_joined, (rules.title, *table.get("aliases", ())))]


def _joined(name: str) -> str:
    return re.sub("[ -]", "", name.lower())
