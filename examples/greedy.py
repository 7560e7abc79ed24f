"""A plug-in engine for any ruleset: `turnwire match python:examples.greedy:choose random ...`"""

from turnwire.engine import Game, Limit


def choose(game: Game, limit: Limit) -> str:
    """Returns a move that wins at once, or else the one that leaves the fewest replies."""
    player = game.turn

    def value(move: str) -> tuple[bool, int]:
        game.play(move)
        outcome, replies = game.outcome(), len(game.legal())
        game.undo()
        return outcome is not None and outcome.winner == player, -replies

    return max(game.legal(), key=value)
