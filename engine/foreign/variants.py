"""How the chess dialects name a variant, its optional rules and its moves, at either end."""

from collections.abc import Iterable
from contextlib import suppress

from turnwire.engine.games.families import ChessLike
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.options import Option, Value

ORTHODOX = "chess"


def variant_names(game: ChessLike) -> list[str]:
    """Every name of a game's variant, the usual one first."""
    own = game.settings.items()
    return [game.variant, *(name for name, its in game.variants.items() if its.items() <= own)]


def read_move(game: ChessLike, word: str) -> str:
    """The legal move that coordinates or SAN stand for. Raises `illegal-move`."""
    try:
        return game.check(word)
    except TurnwireError as refusal:
        with suppress(TurnwireError):
            return game.read_san(word)
        raise refusal


def rule_options(ruleset: type[ChessLike]) -> list[Option]:
    """The options that a variant's name leaves open."""
    named = {name for settings in ruleset.variants.values() for name in settings}
    return [option for option in ruleset.options if option.name not in named]


def rule_settings(game: ChessLike, offered: Iterable[Option], engine: str) -> dict[Option, Value]:
    """The values for a program's options of the same names as the game's optional rules."""
    by_name = {option.name.lower(): option for option in offered}
    settings: dict[Option, Value] = {}
    for rule in rule_options(type(game)):
        option, value = by_name.get(rule.name), game.settings[rule.name]
        if option and (option.kind, option.choices) == (rule.kind, rule.choices):
            settings[option] = value
        elif rule.name in game.optional_rules:
            raise TurnwireError(Code.UNSUPPORTED, f"{engine} has no option {rule.name}={value}")
    return settings
