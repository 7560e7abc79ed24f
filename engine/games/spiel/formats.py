"""A game that has an SGF of its own is kept in that format by its players."""

from turnwire.engine.records import sgf
from turnwire.engine.records.own_formats import OwnFormats
from turnwire.engine.records.sgf.dialect import RULESETS
from turnwire.engine.rules.game import Game

_WRITERS = {"sgf": sgf.write}


class SgfFormats(OwnFormats):
    writers = _WRITERS

    @classmethod
    def suits(cls, rules: type[Game]) -> bool:
        return rules.name in RULESETS.values()
