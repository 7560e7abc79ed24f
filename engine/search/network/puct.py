# cython: annotation_typing=False
# mypy: warn-return-any=False
"""Searches with a network: selects a batch of leaves by PUCT, evaluates them, and backs up.

A thread holds the tree's lock except while the network runs. A visit counts as a loss until its
result arrives (virtual loss), which spreads a batch out. A move with a proved result stays a leaf.
"""

import time
from collections.abc import Callable, Iterable
from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

from turnwire.engine.search.network.encoding import CHOICE
from turnwire.engine.search.tree import MoveStats

if not cython.compiled:
    from turnwire.engine.search.network import leaves, priors
    from turnwire.engine.search.network.batch import Batch
    from turnwire.engine.search.network.replay import Replayer
    from turnwire.engine.search.nodes import ChildBlock, Node, NodePointer
    from turnwire.engine.search.tree import Tree
    from turnwire.engine.support.intrinsics.libc import logf, sqrtf
    from turnwire.engine.support.signal import Signal

    MAX_WEIGHT = 0

_DISCOUNT: float = cython.declare(cython.double, 0.999)
"""The discount of a proved result for each ply, which favours quick wins and slow losses."""


class Puct:
    """One thread's part in a search with a network."""

    if not cython.compiled:
        root: ChildBlock
        paths: Any

    def __init__(self, tree: Tree, batch: Batch, noise: Callable[[], float] | None) -> None:
        """Takes an optional `noise`, which is called for a number to add to each root logit."""
        self.tree, self.batch, self.noise = tree, batch, noise
        self.encoding = self.batch.encoding
        self.simulation = self.encoding.simulation
        self.replayer = Replayer(self.simulation)
        self.exploration = 0.5
        self.fpu_reduction = 0.1
        """First-play urgency: an untried move is assumed this much worse than tried siblings."""
        self.root.value = 0.5

    def set_root(self, moves: list[int], path: list[tuple[int, int]] | None) -> None:
        """Sets the root moves for `run`."""
        self._expand_root(moves, path)
        priors.sort_nodes(self.tree.roots, self.tree.width)

    def open_root(self) -> NDArray[np.void]:
        """Makes every listed move a root move for `visit`, and returns their `Choice`s."""
        self._expand_root(None, None)
        size = self.tree.width * cython.sizeof(leaves.Choice)
        return np.frombuffer(cython.cast(cython.p_char, self.batch.choices)[:size], CHOICE)

    def _expand_root(self, moves: list[int] | None, path: list[tuple[int, int]] | None) -> None:
        game, batch = self.simulation, self.batch
        game.rewind()
        game.generate(True)
        wanted = set(moves or ())
        for move in sorted(wanted and wanted - game.root_moves()):
            game.add_move(move, 0, 0, 0, 0)
        query = batch.add()
        if batch.waiting:
            batch.evaluate()
            batch.answer(0)
            batch.clear()
        width: int = cython.declare(cython.int, 0)
        for index in range(query.count):
            if moves is None or batch.choices[index].move in wanted:
                batch.choices[width] = batch.choices[index]
                if self.noise:
                    batch.choices[width].logit += self.noise()
                width += 1
        priors.softmax(batch.choices, width, self.encoding.area)
        known = self.tree.reusable_nodes(path, query.mover)
        for index in range(width):
            priors.init_node(game.moves + index, batch.choices + index)
            if known and game.moves[index].move in known:
                game.moves[index] = known[game.moves[index].move]
                game.moves[index].prior = batch.choices[index].prior
        self.tree.set_root(game.moves, width, query.mover)
        self.root.value = _seen_by(query.mover, self.encoding.reward(query.won, query.lead))

    def run(self, signal: Signal, pause: Signal) -> None:
        tree = self.tree
        self.replayer.forget()
        while not (tree.is_full() or signal.expired() or pause.expired()):
            with tree.lock:
                if tree.started >= tree.budget:
                    return
                with cython.nogil:
                    selected = self._gather()
            self._finish()
            if not selected:  # other threads have claimed every leaf worth visiting
                time.sleep(0.0001)

    def visit(self, places: Iterable[int]) -> None:
        """Visits each of these root moves in turn. The tree must have room and no other thread."""
        self.replayer.forget()
        for place in places:
            while self.batch.waiting == leaves.ROWS or not self._select(place):
                self._finish()
        self._finish()

    @property
    def value(self) -> float:
        """The reward that the network expects for the mover at the root."""
        return self.root.value

    def move_stats(self, places: Iterable[int] | None = None) -> list[MoveStats]:
        with self.tree.lock:  # without it, a proof might be read before its value and distance
            return list(map(self._stats, range(self.tree.width) if places is None else places))

    def _stats(self, place: int) -> MoveStats:
        node = self.tree.roots + cython.cast(cython.int, place)
        is_scored = self.encoding.score_weight > 0
        proved, mate = 0.0, None
        if node.proof == leaves.WIN:
            proved, mate = node.value, node.distance
        elif node.proof == leaves.LOSS and not is_scored:  # a scored loss may still be best
            proved, mate = node.value - 1, -max(node.distance, 1)
        counted = self.tree.stats(place, node.value if node.weight else self.root.value)
        return MoveStats(proved, *counted[1:7], node.prior, None if is_scored else mate)

    # Selecting.

    def _gather(self) -> int:
        """Selects leaves until the batch is full. A young tree wastes less with a small batch."""
        rows = min(leaves.ROWS, 1 + (self.tree.inherited + self.tree.started) // 8)
        for selected in range(4 * leaves.ROWS):
            if self.batch.waiting == rows or self.tree.started >= self.tree.budget:
                return selected
            if not self._select(-1):
                return selected
        return 4 * leaves.ROWS

    def _select(self, place: int) -> int:
        """Descends to a leaf by root move `place` (-1 for any). Returns 0 if the leaf is taken."""
        path, block = cython.address(self.paths[self.batch.waiting]), cython.address(self.root)
        self.root.count, self.root.mover = self.tree.width, self.tree.mover
        node = self._choose(block, self.tree.roots) if place < 0 else self.tree.roots + place
        path.depth = 0
        while True:
            path.nodes[path.depth], path.blocks[path.depth] = node, block
            path.depth += 1
            if node.proof or node.children <= 0 or path.depth == leaves.MAX_DEPTH:
                break
            block = self.tree.block(node.children)
            node = self._choose(block, self.tree.pool + node.children + 1)
        if node.children < 0:
            return 0
        self.tree.started += 1
        for level in range(path.depth):
            path.nodes[level].visits += 1
        self._evaluate(path)
        return 1

    def _choose(self, block: ChildBlock, nodes: Any) -> Node:
        """Returns the child with the highest PUCT score.

        Children are tried from the likeliest down, so no child after an untried one has visits.
        """
        visits: int = cython.declare(cython.int, 0)
        tried: float = cython.declare(cython.float, 0)
        weight: float = cython.declare(cython.float, 1)
        total, reach = block.value, 0
        while reach < block.count and nodes[reach].visits:
            node = nodes + reach
            visits += node.visits
            tried += node.prior
            weight += node.weight
            total += node.weight * node.value
            reach += 1
        if not reach:
            return nodes
        exploration = self.exploration * (1 + 0.4 * logf(1 + visits / 500.0)) * sqrtf(visits + 1)
        best: float = cython.declare(cython.float, -1)
        chosen = nodes
        if reach < block.count:
            chosen = nodes + reach
            best = total / weight - self.fpu_reduction * sqrtf(tried) + exploration * chosen.prior
        for index in range(reach):
            node = nodes + index
            urgency = node.value + 1 if node.proof == leaves.WIN else node.value
            if not node.proof:
                urgency *= node.weight / min(node.visits, MAX_WEIGHT)
                urgency += exploration * node.prior / (1 + node.visits)
            if urgency > best:
                best, chosen = urgency, node
        return chosen

    # Evaluating.

    def _evaluate(self, path: leaves.Path) -> int:
        """Backs up a leaf's result if it is already known, or else queues the leaf in the batch."""
        leaf, mover = path.nodes[path.depth - 1], path.blocks[path.depth - 1].mover
        if leaf.proof or leaf.children:
            won = _seen_by(mover, (leaf.proof - leaves.LOSS) / 2.0 if leaf.proof else leaf.value)
            lead = leaf.lead * (1 - 2 * mover)
            self._back_up(path, won, lead, _seen_by(mover, leaf.value))
            return 0
        self.replayer.reach(path)
        if self.simulation.generate(False):
            waiting = self.batch.waiting
            query = self.batch.add()
            leaf.children = -1
            if self.batch.waiting == waiting:
                self._expand(path, query)
            return 0
        self.simulation.playout()
        won, lead = self.simulation.won, self.simulation.lead
        reward = self.encoding.reward(won, lead)
        if self.simulation.exact:
            leaf.proof = leaves.LOSS + cython.cast(cython.int, 2 * _seen_by(mover, won))
            leaf.value, leaf.lead = _seen_by(mover, reward), lead * (1 - 2 * mover)
            leaf.distance = leaf.proof == leaves.WIN
            self._prove(path)
        self._back_up(path, won, lead, reward)
        return 0

    def _finish(self) -> int:
        """Runs the network on the batch, then expands its leaves and backs their values up."""
        self.batch.evaluate()
        with self.tree.lock:  # noqa: SIM117 (Cython's nogil must stand alone)
            with cython.nogil:
                for row in range(self.batch.waiting):
                    self._expand(cython.address(self.paths[row]), self.batch.answer(row))
                self.batch.clear()
        return 0

    # Backing up.

    def _expand(self, path: leaves.Path, query: leaves.Query) -> None:
        children = cython.declare(Node[64])  # type: ignore[misc]
        leaf, reward = path.nodes[path.depth - 1], self.encoding.reward(query.won, query.lead)
        count = self.batch.keep_plausible(query)
        priors.softmax(self.batch.kept, count, self.encoding.area)
        is_crowded: bool = cython.declare(cython.bint, query.moves > leaves.MAX_CHILDREN)
        count = priors.make_children(self.batch.kept, count, children, is_crowded)
        block = self.tree.expand(leaf, children, count, query.mover)
        if block:
            block.value, block.whole = _seen_by(query.mover, reward), not is_crowded
        else:
            leaf.children = 0
        leaf.lead = query.lead * (1 - 2 * path.blocks[path.depth - 1].mover)
        self._back_up(path, query.won, query.lead, reward)

    def _prove(self, path: leaves.Path) -> None:
        """Propagates a proof: a position is proved by one winning move, or once all moves are."""
        for level in range(path.depth - 1, -1, -1):
            block, best, is_open = path.blocks[level], path.nodes[level], False
            nodes = cython.cast(NodePointer, block) + 1 if level else self.tree.roots
            for index in range(block.count):
                is_open |= not nodes[index].proof
                if nodes[index].proof and nodes[index].value > best.value:
                    best = nodes + index
            if best.proof != leaves.WIN and (is_open or (level and not block.whole)):
                return
            if not level:
                if not self.encoding.score_weight:  # nothing is left to learn
                    self.tree.budget = self.tree.started
                return
            parent, other = path.nodes[level - 1], path.blocks[level - 1].mover ^ block.mover
            parent.proof = leaves.LOSS + leaves.WIN - best.proof if other else best.proof
            parent.value = 0.5 + _DISCOUNT * (_seen_by(other, best.value) - 0.5)
            parent.lead = -best.lead if other else best.lead
            parent.distance = best.distance + (parent.proof == leaves.WIN)

    def _back_up(self, path: leaves.Path, won: float, lead: float, reward: float) -> None:
        """Adds a result, given from player 0's point of view, to each node of the path."""
        for level in range(path.depth):
            node = path.nodes[level]
            node.weight += node.weight < MAX_WEIGHT
            if not node.proof:
                own = _seen_by(path.blocks[level].mover, reward)
                node.value += (own - node.value) / node.weight
        self.tree.tally(path.nodes[0], path.depth, won, lead)


def _seen_by(player: int, share: float) -> float:
    """Converts a result between player 0's point of view and `player`'s."""
    return 1 - share if player else share
