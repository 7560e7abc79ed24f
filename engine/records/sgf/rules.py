"""Works out a game's ruleset, size, komi and rules from its game-info properties."""

import re

from turnwire.engine.records.reading import TextSource, bad_file, check_version, read_number
from turnwire.engine.records.record import VERSION
from turnwire.engine.records.sgf import values
from turnwire.engine.records.sgf.dialect import SgfDialect, dialect_ruleset
from turnwire.engine.records.sgf.syntax import Node
from turnwire.engine.rules.families import GoLike, Territorial
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import GTP_RULESET, new_game
from turnwire.protocol.errors import shown
from turnwire.protocol.options import Value
from turnwire.protocol.words import read_ruleset

MAY_BE_UNSTATED = ("komi", "rules")
_OTHER_NAMES = {
    "japanese": "japan.*|jpn?|korea.*|日本.*|.*scoreterritory.*",
    "chinese": "chin.*|cn|中国.*",
    "aga": "aga.*|american|bga|british|french",
    "new-zealand": "nz|goe|ing",
    "tromp-taylor": "tt|tromp.*",
}
"""Patterns for `RU`, without case or punctuation.

Ing's rules are read as New Zealand's, and Korea's as Japan's, which are the nearest that we have.
"""
_SPELLINGS = {"aga": "AGA", "new-zealand": "NZ"}
_LENIENT = ("japanese", "new-zealand")
"""The rules to try if a file names none. They allow a repeated board and suicide respectively."""
_FOX_KOMI = (275, 325, 350, 375, 550, 650, 700, 750)


def translate_dialect(source: TextSource, root: Node) -> Game | None:
    """Rewrites a tree that is in a game's own dialect, and returns its first position."""
    if not (name := dialect_ruleset(root)):
        return None
    check_version(root.word("XV") or VERSION)
    known = (root.word("XR"), source.ruleset or "")
    game = new_game(next((text for text in known if text.partition(" ")[0] == name), name))
    return SgfDialect.of(game).translate(root, game, is_verbatim=source.rewritten_as == "sgf")


def candidate_games(source: TextSource, info: Node) -> tuple[list[Game], tuple[str, ...]]:
    """Returns the games to try in turn, and the options that the file does not state.

    The standard properties outrank our own, since other programs edit only the standard ones.
    """
    check_version(info.word("XV") or VERSION)
    ruleset = info.word("XR")
    if not ruleset and info.word("GM") not in ("", "1"):
        cause = "is not Go, Othello or Hex, and no XR[] names a ruleset"
        raise bad_file(f"GM[{shown(info.word('GM'))}] {cause}")
    game = new_game(ruleset or source.ruleset or GTP_RULESET)
    if not ruleset and not isinstance(game, GoLike):
        game = new_game(GTP_RULESET)
    start = info.word("XP") or None
    if not isinstance(game, Territorial):
        return [new_game(game.ruleset, position=start)], ()
    settings = _read_settings(game, info)
    stated = {*settings, *(read_ruleset(ruleset)[1] if ruleset else ())}
    unstated = tuple(name for name in MAY_BE_UNSTATED if name in game.settings.keys() - stated)
    if "komi" in unstated and (read_number(info.word("HA")) or 0) >= 1:
        settings["komi"] = 0
    others = [rules for rules in _LENIENT if "rules" in unstated and rules in _rules_choices(game)]
    tries = [settings, *(settings | {"rules": rules} for rules in others)]
    return [new_game(game.ruleset, chosen, start) for chosen in tries], unstated


def _read_settings(game: Territorial, info: Node) -> dict[str, Value]:
    settings: dict[str, Value] = {}
    if info.word("SZ") or not info.word("XR"):
        columns, _, rows = (info.word("SZ") or "19").replace(" ", "").partition(":")
        if rows not in ("", columns):
            raise bad_file(f"SZ[{shown(info.word('SZ'))}]: the board must be square")
        settings["size"] = columns
    if info.word("KM").strip("?-"):
        settings["komi"] = _read_komi(info)
    if rules := read_rules(game, info.word("RU")):
        settings["rules"] = rules
    return settings


def _read_komi(info: Node) -> Value:
    """Returns the komi in points.

    The Fox server writes hundredths, and Chinese records count stones of two points each.
    """
    komi = values.read_count(info.word("KM"))
    if komi is None:
        return 0 if info.word("KM").lower() == "none" else info.word("KM")
    if info.word("XR"):
        return komi
    if komi in _FOX_KOMI or (is_from_fox(info) and komi >= 25):
        komi /= 100
        return komi * 2 if 2 < komi < 4 else komi
    return komi * 2 if komi in (2.75, 3.25, 3.75) else komi


def is_from_fox(info: Node) -> bool:
    return "foxwq" in info.properties.get("AP", ())


def handicap(game: Game, info: Node) -> int:
    stones = int(read_number(info.word("HA")) or 0)
    return stones if isinstance(game, GoLike) and 2 <= stones < values.board_size(game) ** 2 else 0


def read_rules(game: Game, name: str) -> str | None:
    """Returns the value of the option `rules` that an `RU` names, or None if we lack them."""
    letters = re.sub(r"[\W_]", "", name.lower())
    for rules in _rules_choices(game):
        if letters == rules.replace("-", "") or re.fullmatch(_OTHER_NAMES.get(rules, "-"), letters):
            return rules
    return None


def write_rules(rules: str) -> str:
    return _SPELLINGS.get(rules, rules.title())


def _rules_choices(game: Game) -> tuple[str, ...]:
    return next((option.choices for option in game.options if option.name == "rules"), ())
