"""Evaluations a second in a search, against ONNX Runtime alone on the same network and batch.

The engine plays one game against itself, and the two are timed in turn at each move.

python -m bench.network_speed [--ruleset belife] [--network FILE]
"""

import argparse
from statistics import median, quantiles
from time import process_time

import numpy as np

from turnwire.engine import Limit, new_game
from turnwire.engine.search.network.file import INPUT, Network
from turnwire.engine.search.network.layout import Layout
from turnwire.engine.search.searcher import Job
from turnwire.engine.support.signal import Signal

BATCH = 8
NODES = 2000
PLIES = 80


class Counted(Network):
    """Answers from the cache and from proofs are no evaluations."""

    evaluations = 0
    batch = np.zeros(0, np.uint8)

    def run(self, layout: Layout, count: int, inputs: bytearray, answers: bytearray) -> None:
        self.evaluations += count
        if not self.batch.size:
            shape = BATCH, layout.rows, layout.columns, layout.planes
            self.batch = np.ndarray(shape, np.uint8, inputs)
        super().run(layout, count, inputs, answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ruleset", default="belife")
    parser.add_argument("--network")
    flags = parser.parse_args()
    game = new_game(flags.ruleset)
    with open(flags.network or game.searcher().shipped_network(game), "rb") as file:
        data = file.read()
    import onnxruntime  # only after Turnwire, which turns its telemetry off

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    alone, network = onnxruntime.InferenceSession(data, options), Counted(data, "the network")
    searcher, rates = game.searcher()(64), []
    while not game.over and len(game.history) < PLIES:
        job = Job(game.copy(), Limit(nodes=NODES), Signal(), may_resign=False, network=network)
        network.evaluations, began = 0, process_time()
        game.play(searcher.search(job).move)
        ours, began = network.evaluations / (process_time() - began), process_time()
        for _ in range(NODES // BATCH):
            alone.run(None, {INPUT: network.batch})
        rates.append((ours, NODES / (process_time() - began)))
    ours, theirs = map(median, zip(*rates, strict=True))
    low, middle, high = quantiles(ours / theirs for ours, theirs in rates)
    print(f"{ours:,.0f} against {theirs:,.0f} a second")
    print(f"median ratio: {middle:.2f} (quartiles {low:.2f} to {high:.2f})")


if __name__ == "__main__":
    main()
