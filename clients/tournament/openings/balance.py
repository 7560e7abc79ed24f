"""Whether an opening leaves both sides a game, as a short search of our own sees it."""

from turnwire.engine.contest.adjudicators import lead
from turnwire.engine.players.spec import open_engine
from turnwire.engine.records.record import Evaluation
from turnwire.engine.rules.families import ChessLike
from turnwire.engine.rules.game import Game
from turnwire.engine.search.control import Control
from turnwire.protocol.values import Limit


async def is_balanced(game: Game, most: int, nodes: int) -> bool:
    """The same game always gets the same answer, so that a resumed pair keeps its opening."""
    async with await open_engine("builtin", {"resign": False}) as judge:
        await judge.new_game(game)
        evaluation = Evaluation.of((await judge.think(game, Limit(nodes=nodes), Control())).info)
    # Points mean more in one game than another, but a pawn is a pawn.
    if evaluation and evaluation.winrate is not None and not isinstance(game, ChessLike):
        evaluation = evaluation._replace(score=None)
    return (score := lead(evaluation)) is not None and abs(score) <= most
