"""Each unit's worth to the network: the mean fall in its value when the unit is taken away."""

import statistics
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from random import Random

import click

from turnwire.engine.games.chess.armies import ARMIES
from turnwire.engine.games.chess.evaluation.evaluator import ChessEvaluator
from turnwire.engine.games.chess.fen import write_fen
from turnwire.engine.games.chess.game import AsymmetricChess
from turnwire.engine.games.chess.search.searcher import SHIPPED, ChessSearcher
from turnwire.engine.search.searcher import Job
from turnwire.engine.support.signal import Signal
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.values import Limit

_RANDOM_PLIES, _MOST_PLIES, _NODES, _LEVEL = 4, 80, 300, 200


def _losses(game: AsymmetricChess, network: ChessEvaluator) -> Iterator[tuple[str, int]]:
    """The name of each of the mover's units, and what the mover loses with it."""
    fields, (value,) = game.board.fields(), network.values([game.board])
    for at, letter in enumerate(fields.squares if abs(value) <= _LEVEL else ""):
        if letter in ("PNBRQ", "pnbrq")[fields.turn]:
            without = fields._replace(squares=f"{fields.squares[:at]}.{fields.squares[at + 1 :]}")
            with suppress(TurnwireError):  # it may have shielded the other king
                (left,) = network.values([AsymmetricChess(game.settings, write_fen(without)).board])
                yield game.armies[fields.turn].unit(letter).name, value - left


@click.command(help=__doc__)
@click.option("--games", default=600, show_default=True)
def main(games: int) -> None:
    network, searcher, dice = ChessEvaluator(SHIPPED.read_bytes()), ChessSearcher(1), Random(0)
    losses = defaultdict(list)
    for _ in range(games):
        game = AsymmetricChess(dice.choice(list(AsymmetricChess.variants.values())))
        while not game.over and len(game.history) < _MOST_PLIES:
            if len(game.history) < _RANDOM_PLIES:
                game.play(dice.choice(game.legal()))
                continue
            for name, loss in _losses(game, network) if dice.random() < 0.1 else ():
                losses[name].append(loss)
            game.play(searcher.search(Job(game, Limit(nodes=_NODES), Signal())).move)
    pawn = statistics.mean(losses["Pawn"])
    for army in ARMIES.values():
        names = [unit.name for unit in army.units[:-1]]
        click.echo(
            ", ".join(f"{name} {statistics.mean(losses[name]) / pawn:.2f}" for name in names)
        )


if __name__ == "__main__":
    main()
