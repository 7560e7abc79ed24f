"""A fixed search in each ruleset: its speed, and a node count that shows any change to it."""

from collections.abc import AsyncIterator
from typing import NamedTuple

from turnwire.engine import Control, Limit, new_game, open_engine
from turnwire.engine.rules.families import Puzzle


class Case(NamedTuple):
    ruleset: str
    limit: Limit
    plies: int
    """How many moves the engine plays against itself."""


class Reading(NamedTuple):
    ruleset: str
    nodes: int
    seconds: float
    moves: list[str]


CASES = (
    Case("go size=9", Limit(nodes=5000), 4),
    Case("go size=19", Limit(nodes=1000), 4),
    Case("belife size=9", Limit(nodes=3000), 4),
    Case("chess", Limit(depth=12), 6),
    Case("asymmetric-chess white=elf black=orc", Limit(depth=10), 6),
    Case("five-elements level=52", Limit(), 1),
)


async def measure(threads: int = 1) -> AsyncIterator[Reading]:
    """Nodes and moves repeat exactly on one thread, and with no network on any processor too."""
    settings = {"threads": threads, "resign": False, "network": "none"}
    for ruleset, limit, plies in CASES:
        game, nodes, seconds = new_game(ruleset), 0, 0.0
        async with await open_engine("builtin", settings) as engine:
            await engine.new_game(game)
            for _ in range(plies):
                if isinstance(game, Puzzle):
                    solution = await engine.solve(game, limit, Control())
                    moves, info = solution.moves, solution.info
                else:
                    decision = await engine.think(game, limit, Control())
                    moves, info = (decision.move,), decision.info
                for move in moves:
                    game.play(move)
                nodes, seconds = nodes + info.nodes, seconds + info.seconds
        yield Reading(ruleset, nodes, seconds, game.moves)
