"""Prints each unit's worth by the weights: the mean fall in the evaluation when it is removed.

    python -m training.values games.jsonl

The `material` weights alone would mislead, since mobility and placement hold part of the worth.
"""

import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

from training.samples import read_games
from turnwire.engine.games.chess.armies import ARMIES
from turnwire.engine.games.chess.evaluation.evaluator import Evaluator, read_weights
from turnwire.engine.games.chess.fen import write_fen
from turnwire.engine.games.chess.game import AsymmetricChess
from turnwire.engine.games.chess.search.searcher import WEIGHTS
from turnwire.protocol.errors import TurnwireError


def _losses(game: AsymmetricChess, evaluator: Evaluator) -> Iterator[tuple[str, int]]:
    """The name of each of the mover's units, and what the mover loses with it."""
    fields = game.board.fields()
    value = evaluator.trace(game.board)[0]
    for at, letter in enumerate(fields.squares):
        if letter in ("PNBRQ", "pnbrq")[fields.turn]:
            without = fields._replace(squares=f"{fields.squares[:at]}.{fields.squares[at + 1 :]}")
            with suppress(TurnwireError):  # it may have shielded the other king
                board = AsymmetricChess(game.settings, write_fen(without)).board
                yield game.armies[fields.turn].unit(letter).name, value - evaluator.trace(board)[0]


def main() -> None:
    evaluator, random = Evaluator(read_weights(WEIGHTS)), Random(0)
    losses = defaultdict(list)
    for played in read_games(map(Path, sys.argv[1:]))[:3000]:
        game = AsymmetricChess({"white": played.white, "black": played.black}, played.start)
        for move in played.moves[: random.randrange(min(80, len(played.moves)))]:
            game.play(move)
        for name, loss in _losses(game, evaluator):
            losses[name].append(loss)
    pawn = statistics.mean(losses["Pawn"])
    for army in ARMIES.values():
        names = [unit.name for unit in army.units[:-1]]
        print(", ".join(f"{name} {statistics.mean(losses[name]) / pawn:.2f}" for name in names))


if __name__ == "__main__":
    main()
