"""How the chess dialects name a variant and its optional rules, both for engines and for GUIs."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

from turnwire.engine.rules.families import ORTHODOX, ChessLike
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import NO_CHESS, rulesets
from turnwire.engine.rules.ruleset import Ruleset
from turnwire.protocol.chess import cecp
from turnwire.protocol.chess.uci import CHESS960, VARIANT
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option, Settings, Value
from turnwire.protocol.words import write_fields, write_word

VARIANT_FILE = "VariantPath"
"""The option for a `variants.ini`. Fairy-Stockfish lists its variants at the next handshake."""
SHUFFLED = "chess960"
"""The variant that `UCI_Chess960` makes of orthodox chess."""


def variant_names(game: ChessLike) -> list[str]:
    """Returns every name of a game's variant, with the usual one first."""
    own = game.settings.items()
    return [game.variant, *(name for name, its in game.variants.items() if its.items() <= own)]


def listed_name(names: Iterable[str], listed: tuple[str, ...]) -> str | None:
    """Returns the first of these names that a program lists, in the program's spelling."""
    spellings = _by_letters(listed)
    return next(filter(None, (spellings.get(_letters(name)) for name in names)), None)


def _letters(name: str) -> str:
    return re.sub("[-_ ]", "", name.lower())


@lru_cache(maxsize=32)
def _by_letters(listed: tuple[str, ...]) -> dict[str, str]:
    return {_letters(name): name for name in reversed(listed)}


def cecp_name(game: ChessLike, listed: tuple[str, ...]) -> str | None:
    """Returns a CECP program's name for a game. It tries XBoard's name for it first."""
    names = (each for name in variant_names(game) for each in (cecp.NAMES.get(name, name), name))
    return listed_name(names, listed)


def uci_settings(
    game: ChessLike, offered: Mapping[str, Option], usual: str, engine: str
) -> dict[Option, Value]:
    """Returns the options that make a program play a game. Raises `unsupported`.

    `offered` has the program's options by their names in lower case. `usual` is the variant that a
    program plays if it lists none.
    """
    settings = rule_settings(game, offered.values(), engine)
    variant, chess960 = offered.get(VARIANT.lower()), offered.get(CHESS960.lower())
    names = variant_names(game)
    if chess960 and game.castles_onto_rook:
        settings[chess960] = True
        names = [ORTHODOX, *names] if SHUFFLED in names else names
    if variant and (name := listed_name(names, variant.choices)):
        return {variant: name, **settings}
    if usual not in names:
        hint = f"; {VARIANT_FILE}=FILE.ini adds your own" * (VARIANT_FILE.lower() in offered)
        raise TurnwireError(Code.UNSUPPORTED, f"{engine} has no variant {game.variant}{hint}")
    return settings


@cache
def chess_rulesets() -> list[Ruleset]:
    """Returns the rulesets of chess, other than Fairy-Stockfish's, with the plainest first."""
    loaded = rulesets(libraries=False, but=NO_CHESS)
    found = [ruleset for ruleset in loaded if ruleset.is_a(ChessLike)]
    return sorted(found, key=lambda ruleset: (ruleset.castles_onto_rook, len(ruleset.options)))


def rule_options(ruleset: Ruleset) -> list[Option]:
    """Returns the options that a variant's name does not fix."""
    named = {name for settings in ruleset.variants.values() for name in settings}
    named.add(ruleset.start_option)
    return [option for option in ruleset.options if option.name not in named]


def rule_settings(game: ChessLike, offered: Iterable[Option], engine: str) -> dict[Option, Value]:
    """Returns values for those of a program's options that are optional rules.

    The rules of other rulesets go back to their defaults, since an earlier game may have set them.
    Raises `unsupported` if the program lacks a rule that the game needs.
    """
    choices = {option.name.lower(): option for option in offered if option.kind == "choice"}
    settings: dict[Option, Value] = {}
    for ruleset in chess_rulesets() if choices else ():
        for rule in rule_options(ruleset):
            option = choices.get(rule.name)
            if option and option.choices == rule.choices and rule.default is not None:
                settings[option] = game.settings.get(rule.name, rule.default)
    for name, value in game.optional_rules.items():
        if choices.get(name) not in settings:
            raise TurnwireError(Code.UNSUPPORTED, f"{engine} has no option {name}={value}")
    return settings


def refuse_other_game(game: Game, given: Settings, needed: Mapping[Option, Value]) -> None:
    """Refuses an option that the user gave a program, if it would make it play another game.

    `needed` has the options that we would set for this game.
    """
    wanted = {option.name: value for option, value in needed.items()}
    if isinstance(game, ChessLike):
        wanted.setdefault(CHESS960, game.castles_onto_rook)
    for name, value in given.items():
        same_variant = name == VARIANT and isinstance(game, ChessLike) and value in game.variants
        if wanted.get(name, value) != value and not same_variant:
            message = f"{name}={shown(write_word(value))} would change the game from {game.name}"
            remedy = f'--ruleset "{shown(_ruleset_with(name, value))}"'
            raise TurnwireError(Code.BAD_OPTION, f"{message}; leave it out, or use {remedy}")


def _ruleset_with(name: str, value: Value) -> str:
    """Returns the ruleset that a program's option stands for."""
    if name == CHESS960:
        value = SHUFFLED if value else ORTHODOX
    for ruleset in rulesets():
        if value in ruleset.variants:
            return f"{ruleset.name} {write_fields(ruleset.variants[str(value)])}".rstrip()
        if ruleset.is_a(ChessLike) and name.lower() in (option.name for option in ruleset.options):
            return f"{ruleset.name} {name}={value}"
    return f"fairy:{value}" if name == VARIANT else str(value)
