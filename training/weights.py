"""The weights as the engine's data file, and as an array of [army, weight, middle or end]."""

import json
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from turnwire.engine.games.chess.armies import ARMIES
from turnwire.engine.games.chess.evaluation.evaluator import VERSION, Table, term_sizes

Floats = NDArray[np.float32]

_SIZES = term_sizes()
SPANS = {
    term: slice(end - size, end)
    for (term, size), end in zip(_SIZES.items(), accumulate(_SIZES.values()), strict=True)
}
SIZE = sum(_SIZES.values())


def to_array(table: Table) -> Floats:
    rows = [[pair for term in SPANS for pair in table[army][term]] for army in ARMIES]
    return np.array(rows, np.float32)


def to_table(weights: Floats) -> Table:
    return {
        army: {term: row[span].round().astype(int).tolist() for term, span in SPANS.items()}
        for army, row in zip(ARMIES, weights, strict=True)
    }


def write_weights(table: Table, path: Path) -> None:
    """JSON with one term a line, so that a change can be read."""
    armies = ",\n".join(
        f'"{army}": {{\n'
        + ",\n".join(
            f'  "{term}": {json.dumps(terms[term], separators=(",", ":"))}' for term in SPANS
        )
        + "\n}"
        for army, terms in table.items()
    )
    path.write_text(f'{{"version": {VERSION}, "armies": {{\n{armies}\n}}}}\n', encoding="utf-8")
