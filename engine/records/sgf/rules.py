"""The game that a record's facts describe: its ruleset, size, komi and rules."""

import re

from turnwire.engine.records.reading import TextSource, bad_file, check_version, read_number
from turnwire.engine.records.record import VERSION
from turnwire.engine.records.sgf import terms
from turnwire.engine.records.sgf.syntax import Node
from turnwire.engine.rules.families import GoLike, Territorial
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import GTP_RULESET, new_game
from turnwire.protocol.errors import shown
from turnwire.protocol.options import Value
from turnwire.protocol.words import read_ruleset

MAY_BE_OPEN = ("komi", "rules")
_OTHER_NAMES = {
    "japanese": "japan.*|jpn?|korea.*|日本.*|.*scoreterritory.*",
    "chinese": "chin.*|cn|中国.*",
    "aga": "aga.*|american|bga|british|french",
    "new-zealand": "nz|goe|ing",
    "tromp-taylor": "tt|tromp.*",
}
"""Without case or punctuation. Ing's rules are nearest to New Zealand's, and Korea's to Japan's."""
_SPELLINGS = {"aga": "AGA", "new-zealand": "NZ"}
_LENIENT = ("japanese", "new-zealand")
"""One lets a board return, and the other allows suicide."""
_FOX_KOMI = (275, 325, 350, 375, 550, 650, 700, 750)


def games(source: TextSource, facts: Node) -> tuple[list[Game], tuple[str, ...]]:
    """The games to try in turn, and the options that the file leaves open.

    The standard properties outrank ours, since other programs edit only those.
    """
    check_version(facts.word("XV") or VERSION)
    ruleset = facts.word("XR")
    if not ruleset and facts.word("GM") not in ("", "1"):
        raise bad_file(f"GM[{shown(facts.word('GM'))}] is not Go, and no XR[] names a ruleset")
    game = new_game(ruleset or source.ruleset or GTP_RULESET)
    if not ruleset and not isinstance(game, GoLike):
        game = new_game(GTP_RULESET)
    start = facts.word("XP") or None
    if not isinstance(game, Territorial):
        return [new_game(game.ruleset, position=start)], ()
    settings = _settings(game, facts)
    stated = {*settings, *(read_ruleset(ruleset)[1] if ruleset else ())}
    unstated = tuple(name for name in MAY_BE_OPEN if name in game.settings and name not in stated)
    if "komi" in unstated and (read_number(facts.word("HA")) or 0) >= 1:
        settings["komi"] = 0
    others = [rules for rules in _LENIENT if "rules" in unstated and rules in _choices(game)]
    tries = [settings, *(settings | {"rules": rules} for rules in others)]
    return [new_game(game.ruleset, chosen, start) for chosen in tries], unstated


def _settings(game: Territorial, facts: Node) -> dict[str, Value]:
    settings: dict[str, Value] = {}
    if facts.word("SZ") or not facts.word("XR"):
        columns, _, rows = (facts.word("SZ") or "19").replace(" ", "").partition(":")
        if rows not in ("", columns):
            raise bad_file(f"SZ[{shown(facts.word('SZ'))}]: the board must be square")
        settings["size"] = columns
    if facts.word("KM").strip("?-"):
        settings["komi"] = _komi(facts)
    if rules := read_rules(game, facts.word("RU")):
        settings["rules"] = rules
    return settings


def _komi(facts: Node) -> Value:
    """The Fox server writes hundredths, and Chinese records count stones, worth two points each."""
    komi = terms.read_count(facts.word("KM"))
    if komi is None:
        return 0 if facts.word("KM").lower() == "none" else facts.word("KM")
    if facts.word("XR"):
        return komi
    if komi in _FOX_KOMI or (is_from_fox(facts) and komi >= 25):
        komi /= 100
        return komi * 2 if 2 < komi < 4 else komi
    return komi * 2 if komi in (2.75, 3.25, 3.75) else komi


def is_from_fox(facts: Node) -> bool:
    return "foxwq" in facts.properties.get("AP", ())


def handicap(game: Game, facts: Node) -> int:
    stones = int(read_number(facts.word("HA")) or 0)
    return stones if isinstance(game, GoLike) and 2 <= stones < terms.board_size(game) ** 2 else 0


def read_rules(game: Game, name: str) -> str | None:
    """The value of the option `rules` that `RU` names, if we have it."""
    letters = re.sub(r"[\W_]", "", name.lower())
    for rules in _choices(game):
        if letters == rules.replace("-", "") or re.fullmatch(_OTHER_NAMES.get(rules, "-"), letters):
            return rules
    return None


def write_rules(rules: str) -> str:
    return _SPELLINGS.get(rules, rules.title())


def _choices(game: Game) -> tuple[str, ...]:
    return next((option.choices for option in game.options if option.name == "rules"), ())
