"""Runs a ruleset's search directly."""

from turnwire.engine.rules.registry import new_game
from turnwire.engine.search.searcher import Job
from turnwire.engine.support.signal import Signal
from turnwire.protocol.values import Limit


def played(ruleset, moves="", position=None):
    game = new_game(ruleset, position=position)
    for move in moves.split():
        game.play(move)
    return game


def search(game, searcher=None, signal=None, **given):
    """Searches a game. The keywords are fields of `Limit` and of `Job`."""
    limit = Limit(**{name: given.pop(name) for name in Limit._fields if name in given})
    searcher = searcher or game.searcher()(8)
    return searcher.search(Job(game.copy(), limit, signal or Signal(), **given))
