"""What the provider knows of a variant. It stands apart from `FairyGame`, for the game's traits."""

from collections.abc import Mapping
from typing import ClassVar

from turnwire.engine.games.fairy.library import Library
from turnwire.engine.rules.game import Game


class VariantFacts:
    library: ClassVar[Library | None]
    """The workers that referee a user's own variant. Our kernels referee a built-in one."""
    library_name: ClassVar[str]
    ancestor: ClassVar[str]
    """The library's built-in variant that this one is, or is derived from."""
    changes: ClassVar[Mapping[str, str]]
    """The keys and values by which a user's `variants.ini` derives it from that ancestor."""


def facts_of(rules: type[Game]) -> type[VariantFacts]:
    assert issubclass(rules, VariantFacts)
    return rules
