"""Reads out the life of one group, by a Monte Carlo tree search of its neighbourhood."""

from turnwire.engine.games.go.judge.playouts import Fight
from turnwire.engine.search.rave import Rave
from turnwire.engine.search.tree import Tree
from turnwire.engine.support.signal import Signal

_ROUNDS = (400, 1200, 3000, 8000)
"""The search checks for an answer at these playout counts. A quick search uses the first two."""
_TREE_BYTES = 8 << 20
_PLAIN = 0.05
"""A win rate this close to 0 or 1 ends the search early."""


def search(fight: Fight, signal: Signal, *, thorough: bool) -> tuple[float, int]:
    """Returns the first mover's win rate in its best move's last round, and the playouts used."""
    tree = Tree(_TREE_BYTES)
    worker = Rave(tree, fight)
    worker.set_root(sorted(fight.root_moves()), None)
    rate = 0.5
    for playouts in _ROUNDS if thorough else _ROUNDS[:2]:
        before = worker.move_stats()
        tree.set_budget(playouts)
        worker.run(signal, Signal())
        gains = [
            (now.playouts - then.playouts, now.wins - then.wins)
            for then, now in zip(before, worker.move_stats(), strict=True)
        ]
        tried, won = max(gains)
        if not tried:
            break
        rate = won / tried
        if not _PLAIN < rate < 1 - _PLAIN:
            break
    return rate, tree.playouts
