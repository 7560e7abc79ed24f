"""The part of the searcher that Go and Belife share."""

from collections.abc import Container
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar, cast

from turnwire.engine.games.goban.game import GobanGame
from turnwire.engine.rules.game import Game
from turnwire.engine.search.mcts import MctsSearcher
from turnwire.engine.search.searcher import Job
from turnwire.protocol.values import PASS, RESIGN

G = TypeVar("G", bound=GobanGame[Any])

_OPENING = 0.35
"""The searcher does not resign until this share of the board has been played."""


class ShippedNetwork(NamedTuple):
    ruleset: str
    """The ruleset's name must match, because a subclass with another name may have other rules."""
    path: Path
    sizes: Container[int]
    """The board sizes at which the network was measured to be stronger than playouts."""


class GobanSearcher(MctsSearcher[G]):
    left_empty: ClassVar[float]
    """The share of the board that is still empty when a game is decided."""
    shipped: ClassVar[ShippedNetwork]

    @classmethod
    def shipped_network(cls, game: Game) -> Path | None:
        ruleset, path, sizes = cls.shipped
        return path if game.name == ruleset and cast(G, game).size in sizes else None

    def encode(self, game: G, move: str) -> int:
        return game.encode(move)

    def spell(self, game: G, move: int) -> str:
        return game.spell(move)

    def give_up(self, game: G, choices: list[str], job: Job) -> str | None:
        if job.may_resign and progress(game) >= _OPENING:
            return RESIGN
        return PASS if game.state.passes and PASS in choices else None

    @classmethod
    def moves_left(cls, game: Game) -> float:
        goban = cast(G, game)
        area = goban.size**2
        empty = area - len(goban.state.colours())
        return max(0.4 * (empty - cls.left_empty * area), 0.15 * area, 10.0)


def progress(game: GobanGame[Any]) -> float:
    """Returns the number of stones played so far, as a share of the board."""
    return (len(game.state.colours()) + sum(game.captures().values())) / game.size**2


def leads(score: dict[str, float], game: Game) -> bool:
    """Returns whether the player to move is ahead."""
    return score[game.turn] > score[game.opponent(game.turn)]
