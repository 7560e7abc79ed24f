"""Fits the weights to self-play games, by Adam on the cross-entropy of the expected result.

    python -m training.fit games.jsonl more.jsonl --out new.json

Games are few, so each weight is drawn towards its first guess, towards the other armies' and
towards its neighbours on the board.
"""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import click
import numpy as np

from training.prior import prior
from training.samples import WIN_SCALE, Batch, batches, expected, read_games
from training.weights import SIZE, SPANS, Floats, to_array, to_table, write_weights
from turnwire.engine.games.chess.armies import ARMIES
from turnwire.engine.games.chess.evaluation.evaluator import read_weights
from turnwire.engine.games.chess.search.searcher import WEIGHTS

_IS_DANGER = np.tile(np.arange(SIZE) >= SPANS["danger_base"].start, len(ARMIES))
_MOST_DANGER = 1200


def _spreads() -> Floats:
    """How far each weight is expected to lie from its first guess, in hundredths of a pawn."""
    spreads = np.full((SIZE, 1), 12, np.float32)
    for term, span in SPANS.items():
        if term.startswith(("danger", "passe", "pair", "threat", "phalanx", "supported")):
            spreads[span] = 24
    spreads[SPANS["material"]] = 150
    spreads[SPANS["passer_unstoppable"]] = 100
    return spreads


def _neighbours() -> tuple[list[int], list[int]]:
    """Pairs of weights that should move alike."""
    board, mobility = SPANS["placement"].start, SPANS["mobility"].start
    pairs = [(board + at, board + at + 1) for at in range(384) if at % 8 < 7]
    pairs += [(board + at, board + at + 8) for at in range(384) if at % 64 < 56]
    pairs += [(board + at, board + (at ^ 7)) for at in range(384) if at % 8 < 4]
    pairs += [(mobility + at, mobility + at + 1) for at in range(112) if at % 28 < 27] * 6
    return [first for first, _ in pairs], [second for _, second in pairs]


_SPREADS = _spreads()
_FIRST, _SECOND = _neighbours()


def _penalty_gradient(change: Floats) -> Floats:
    """Of the negative log of a normal prior. Unlike armies may differ more than they share."""
    shared = change.mean(axis=0)
    gradient: Floats = (shared / 3 + (change - shared) / 1.5) / _SPREADS**2
    gradient[:, SPANS["placement"]] /= 4
    gradient[:, SPANS["mobility"]] /= 4
    roughness = (change[:, _FIRST] - change[:, _SECOND]).swapaxes(0, 1) / 16**2
    np.add.at(gradient.swapaxes(0, 1), _FIRST, roughness)
    np.add.at(gradient.swapaxes(0, 1), _SECOND, -roughness)
    return gradient


class Model:
    """The engine's evaluation of a batch, in floating point, from White's side."""

    def __init__(self, weights: Floats, batch: Batch) -> None:
        self._batch = batch
        flat = weights.reshape(-1, 2)
        # Each side has three sums: middle game, endgame, and danger, which is a middle-game value.
        self._columns = batch.terms.columns.astype(np.intp)
        self._rows = 2 * batch.terms.rows.astype(np.intp) + _IS_DANGER[self._columns]
        self._counts = batch.terms.counts.astype(np.float64)
        middle, end = (self._sum(flat[:, part]) for part in range(2))
        self._danger = middle[:, :, 1].clip(0, _MOST_DANGER)
        middle = middle[:, :, 0] + self._danger**2 / 1024
        end = end[:, :, 0] + self._danger / 16
        self._middle_share = batch.phase * np.minimum(1, 3 * batch.scale)
        self._end_share = (1 - batch.phase) * batch.scale
        self.scores: Floats = (middle[:, 0] - middle[:, 1]) * self._middle_share
        self.scores += (end[:, 0] - end[:, 1] + batch.mating) * self._end_share

    def _sum(self, weights: Floats) -> Floats:
        """By position, side, and whether the terms are of danger."""
        products = weights.astype(np.float64)[self._columns] * self._counts
        sums = np.bincount(self._rows, products, 4 * len(self._batch.target))
        return sums.reshape(-1, 2, 2).astype(np.float32)

    def loss(self) -> float:
        return float(np.mean((expected(self.scores) - self._batch.target) ** 2))

    def gradient(self) -> Floats:
        error = (expected(self.scores) - self._batch.target) / WIN_SCALE / len(self.scores)
        by_side = error[:, None] * np.array([1.0, -1.0])
        middle, end = by_side * self._middle_share[:, None], by_side * self._end_share[:, None]
        live = (self._danger > 0) & (self._danger < _MOST_DANGER)
        danger = (middle * self._danger / 512 + end / 16) * live
        parts = [
            np.bincount(self._columns, slopes.ravel()[self._rows] * self._counts, len(_IS_DANGER))
            for slopes in (np.stack([middle, danger], 2), np.stack([end, 0 * end], 2))
        ]
        return np.stack(parts, 1).reshape(len(ARMIES), SIZE, 2).astype(np.float32)


def fit(weights: Floats, data: Sequence[Batch], steps: int, evidence: float) -> Floats:
    """`evidence` is how many independent results the data are worth, against the prior."""
    guess, random = to_array(prior()), Random(0)
    weights = weights.copy()
    momentum, energy = np.zeros_like(weights), np.zeros_like(weights)
    order: list[Batch] = []
    for step in range(1, steps + 1):
        order = order or random.sample(data, len(data))
        gradient = Model(weights, order.pop()).gradient()
        gradient += _penalty_gradient(weights - guess) / evidence
        momentum += 0.1 * (gradient - momentum)
        energy += max(0.005, 1 / step) * (gradient**2 - energy)
        rate = np.minimum(_SPREADS, 40) / 12 * (1 - step / steps)
        weights -= rate * momentum / (np.sqrt(energy) + 1e-12)
    return weights


def _loss(weights: Floats, data: Sequence[Batch]) -> float:
    return sum(Model(weights, batch).loss() for batch in data) / len(data)


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--start", type=click.Path(exists=True, path_type=Path), default=WEIGHTS)
@click.option("--out", type=click.Path(path_type=Path), required=True)
@click.option("--steps", default=600, help="Batches to learn from.")
@click.option("--horizon", default=14.0, help="Plies over which later scores count.")
@click.option("--trust", default=60.0, help="How many independent results one game is worth.")
def main(
    files: Sequence[Path], start: Path, out: Path, steps: int, horizon: float, trust: float
) -> None:
    games = read_games(files)
    held_out = batches(games[::20], horizon)
    data = batches([game for index, game in enumerate(games) if index % 20], horizon)
    before = to_array(read_weights(start))
    after = fit(before, data, steps, trust * len(games))
    write_weights(to_table(after), out)
    click.echo(f"{len(games)} games, {sum(len(batch.target) for batch in data)} positions")
    click.echo(f"held-out error {_loss(before, held_out):.5f} -> {_loss(after, held_out):.5f}")


if __name__ == "__main__":
    main()
