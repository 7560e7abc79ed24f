"""The names of a game's sides, for reports, which must also work where its rules are missing."""

from collections.abc import Callable, Collection
from contextlib import suppress

from turnwire.engine.rules.presentation import Presentation
from turnwire.engine.rules.registry import find_ruleset
from turnwire.protocol.errors import TurnwireError

SideNamer = Callable[[str], str]
"""Returns what a game's own players call a colour, such as `sente` for `white`."""


def side_namer(rulesets: Collection[str]) -> SideNamer:
    """Returns the names that these rulesets agree on. Only the libraries' games have their own."""
    first, *others = [_sides(ruleset.partition(" ")[0]) for ruleset in rulesets] or [{}]
    names = first if all(other == first for other in others) else {}
    return lambda colour: names.get(colour, colour)


def _sides(name: str) -> dict[str, str]:
    with suppress(TurnwireError):
        if ":" in name:
            return Presentation.of(find_ruleset(name)).sides
    return {}
