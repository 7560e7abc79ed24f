"""Fit the chess engine's chances of a win, a draw and a loss to its games against itself.

The model in `engine/games/chess/search/wdl.py` is fitted to every other game by maximum
likelihood. The figures that are in use are then judged on the games that were left out.
"""

import argparse
import asyncio
import json
import math
import random
from collections import Counter
from itertools import pairwise, product
from pathlib import Path
from typing import Any

from turnwire.engine import Control, Limit, new_game, open_engine
from turnwire.engine.games.chess.armies import ARMIES
from turnwire.engine.games.chess.search.wdl import EVEN_ODDS, SPREAD, win_draw_loss

RANDOM_PLIES = 6
LEAST_CHANCE = 0.001
"""UCI counts in thousandths. Without this floor, a few fortresses would decide the whole fit."""
BANDS = (0, 25, 50, 100, 200, 300, 500, 800, math.inf)
WIN, DRAW, LOSS = range(3)

Samples = Counter[tuple[int, int]]
"""How often each lead was followed by each result, for the side that had it."""


async def play(number: int, nodes: int) -> dict[str, Any]:
    """One game, to its end. Half are of orthodox chess, and half of the other pairs of armies."""
    dice = random.Random(number)
    white, black = dice.choice([*product(ARMIES, repeat=2)][1:])
    ruleset = "chess" if number % 4 < 2 else f"asymmetric-chess white={white} black={black}"
    game, scores = new_game(ruleset), []
    async with await open_engine("builtin", {"resign": False}) as engine:
        await engine.new_game(game)
        while not (outcome := game.outcome()):
            if len(game.history) < RANDOM_PLIES:
                game.play(dice.choice(sorted(game.legal())))
                continue
            decision = await engine.think(game, Limit(nodes=nodes), Control())
            if decision.info.lines and (score := decision.info.lines[0].score) is not None:
                scores.append((game.turn, score))
            game.play(decision.move)
    return {"ruleset": ruleset, "winner": outcome.winner, "scores": scores}


def count(games: list[dict[str, Any]]) -> Samples:
    samples: Samples = Counter()
    for game in games:
        for player, score in game["scores"]:
            has_won = (game["winner"] == player) == (score >= 0)
            samples[abs(score), DRAW if game["winner"] is None else WIN if has_won else LOSS] += 1
    return samples


def log_loss(samples: Samples, even_odds: float, spread: float) -> float:
    surprises = (
        -times * math.log(max(win_draw_loss(score, even_odds, spread)[result], LEAST_CHANCE))
        for (score, result), times in samples.items()
    )
    return sum(surprises) / samples.total()


def print_bands(samples: Samples) -> None:
    print("Lead        Positions   Won, drawn, lost (%)   Predicted")
    for low, high in pairwise(BANDS):
        band = [(*key, times) for key, times in samples.items() if low <= key[0] < high]
        if not (total := sum(times for *_, times in band)):
            continue
        results = WIN, DRAW, LOSS
        seen = (sum(n for _, result, n in band if result == wanted) for wanted in results)
        told = (sum(n * win_draw_loss(score)[wanted] for score, _, n in band) for wanted in results)
        shares = [" ".join(f"{100 * n / total:3.0f}" for n in row) for row in (seen, told)]
        print(f"{low:3} to {high:<4} {total:9}   {shares[0]:20}   {shares[1]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="keeps the games, so that a run can be resumed")
    parser.add_argument("--games", type=int, default=540)
    parser.add_argument("--nodes", type=int, default=10_000, help="for each move")
    args = parser.parse_args()
    with args.file.open("a+", encoding="utf-8") as file:
        file.seek(0)
        games = [json.loads(line) for line in file][: args.games]
        for number in range(len(games), args.games):
            games.append(asyncio.run(play(number, args.nodes)))
            print(json.dumps(games[-1]), file=file, flush=True)
    fitted, left_out = count(games[::2]), count(games[1::2])
    best = min(product(range(40, 245, 5), repeat=2), key=lambda pair: log_loss(fitted, *pair))
    for name, figures in {"Fitted": best, "In use": (EVEN_ODDS, SPREAD)}.items():
        print(
            f"{name}: even odds at {figures[0]}, spread {figures[1]}; "
            f"log loss {log_loss(left_out, *figures):.3f} on the games left out"
        )
    print_bands(left_out)


if __name__ == "__main__":
    main()
