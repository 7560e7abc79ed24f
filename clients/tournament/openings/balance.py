"""Tests whether an opening is fair to both sides, by a short search of the built-in engine."""

from turnwire.engine.contest.adjudicators import lead
from turnwire.engine.players.spec import open_engine
from turnwire.engine.records.record import Evaluation
from turnwire.engine.rules.families import ChessLike
from turnwire.engine.rules.game import Game
from turnwire.engine.search.control import Control
from turnwire.protocol.values import Limit


async def is_balanced(game: Game, most: int, nodes: int) -> bool:
    """Returns whether a search of `nodes` nodes gives neither side a lead of more than `most`.

    The answer is deterministic, so that a resumed pair of games keeps its opening.
    """
    async with await open_engine("builtin", {"resign": False}) as engine:
        await engine.new_game(game)
        evaluation = Evaluation.of((await engine.think(game, Limit(nodes=nodes), Control())).info)
    # The worth of a point differs from game to game, so prefer the win rate, except in chess.
    if evaluation and evaluation.winrate is not None and not isinstance(game, ChessLike):
        evaluation = evaluation._replace(score=None)
    return (score := lead(evaluation)) is not None and abs(score) <= most
