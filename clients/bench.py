"""A fixed search in each ruleset, which measures speed. Its node count reveals any change."""

from collections.abc import AsyncIterator
from typing import NamedTuple

from turnwire.engine import Control, Limit, new_game, open_engine
from turnwire.engine.rules.families import Puzzle


class BenchCase(NamedTuple):
    ruleset: str
    limit: Limit
    plies: int
    """How many moves the engine plays against itself."""


class BenchResult(NamedTuple):
    ruleset: str
    nodes: int
    seconds: float
    moves: list[str]


CASES = (
    BenchCase("go size=9", Limit(nodes=5000), 4),
    BenchCase("go size=19", Limit(nodes=1000), 4),
    BenchCase("belife size=9", Limit(nodes=3000), 4),
    BenchCase("chess", Limit(depth=12), 6),
    BenchCase("asymmetric-chess white=elf black=orc", Limit(depth=10), 6),
    BenchCase("five-elements level=52", Limit(), 1),
)


async def measure(threads: int = 1) -> AsyncIterator[BenchResult]:
    """Runs each case. On one thread, the nodes and moves are the same on every processor."""
    # A network's output would vary between processors.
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
        yield BenchResult(ruleset, nodes, seconds, game.moves)
