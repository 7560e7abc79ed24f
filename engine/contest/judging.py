"""The result that the position itself gives, once a game has stopped."""

from collections.abc import Mapping
from typing import NamedTuple

from turnwire.engine.rules.families import Markable, Territorial
from turnwire.engine.rules.faults import RulesError
from turnwire.engine.rules.game import Game
from turnwire.protocol.errors import Code, shown
from turnwire.protocol.values import Outcome

LENGTH = "length"


class Ruling(NamedTuple):
    outcome: Outcome
    score: Mapping[str, float]
    """The points of each player, in a game that has a count."""
    dead: tuple[str, ...] | None
    """The stones that the count took off, where the rules leave that to the players."""
    doubtful: tuple[str, ...] = ()
    """The stones that our judge is unsure of, if the winner depends on them."""


def judge(game: Game) -> Ruling:
    """Returns the result by the rules. A game that was cut short is counted, or else drawn.

    This may be slow if the game is `judged`.
    """
    outcome = game.outcome() if game.over else None
    if outcome and not (
        outcome.winner in (None, *game.players) and isinstance(outcome.reason, str)
    ):
        ending = shown((outcome.winner, outcome.reason))
        cause = f"the rules end the game with {ending}, which names no player"
        raise RulesError(Code.INTERNAL, f"{cause} or no reason")
    score = game.score() if isinstance(game, Territorial) else {}
    leaders = [player for player, points in score.items() if points == max(score.values())]
    if outcome and isinstance(game, Markable) and game.markable:
        dead = tuple(sorted(cell for group in game.groups("dead") for cell in group))
        return Ruling(outcome, score, dead, tuple(game.doubtful()))
    return Ruling(
        outcome or Outcome(leaders[0] if len(leaders) == 1 else None, LENGTH), score, None
    )
