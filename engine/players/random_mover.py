"""The `random` engine."""

import random
from functools import lru_cache

from turnwire.engine.players.interface import Engine
from turnwire.engine.rules.asking import ask
from turnwire.engine.rules.game import Game
from turnwire.engine.search.control import Control
from turnwire.protocol.options import Option
from turnwire.protocol.values import Decision, Info, Limit, Line


class RandomMover(Engine):
    """Chooses among the legal moves with equal chances."""

    name = "Turnwire random"
    is_built_in = True
    options = (Option("seed", "int", None, "Makes the moves repeatable.", 0, 2**31 - 1),)

    def __init__(self) -> None:
        super().__init__()
        self._random = random.Random()

    async def configure(self, name: str, value: object) -> None:
        await super().configure(name, value)
        self._random.seed(self.settings["seed"])

    async def think(self, game: Game, limit: Limit, control: Control) -> Decision:
        if not (moves := list(limit.only)):
            moves = game.legal() if game.quick else await ask(game, game.legal)
        return _decision(self._random.choice(moves))


@lru_cache(4096)
def _decision(move: str) -> Decision:
    return Decision(move, Info(nodes=1, lines=(Line((move,)),)))
