# cython: annotation_typing=False
"""Searches with playouts: selects one leaf at a time by RAVE and UCB1.

Threads share the tree without locks. A leaf is claimed before it is expanded, and a visit counts as
a loss until its result arrives (virtual loss). An update that is lost in a race is only noise.
"""

from typing import Any

import cython

from turnwire.engine.search.tree import MoveStats

if not cython.compiled:
    from turnwire.engine.search.nodes import Node, Step
    from turnwire.engine.search.simulation import Simulation
    from turnwire.engine.search.tree import Tree
    from turnwire.engine.support.intrinsics.atomic import load, swap
    from turnwire.engine.support.intrinsics.libc import logf, memset, sqrtf
    from turnwire.engine.support.signal import Signal

    MAX_DEPTH = MAX_WEIGHT = 0


class Rave:
    """One thread's part in a search with playouts. With `owners`, it samples ownership."""

    def __init__(self, tree: Tree, simulation: Simulation, owners: bool = False) -> None:
        self.tree, self.simulation, self.sample_owners = tree, simulation, owners

    def set_root(self, moves: list[int], path: list[tuple[int, int]] | None) -> None:
        game = self.simulation
        wanted, listed = set(moves), game.root_moves()
        for move in sorted(wanted - listed):
            game.add_move(move, 0, 0, 0, 0)
        narrow = 2 * len(moves) < len(listed)  # a short list needs no progressive widening
        known = self.tree.reusable_nodes(path, game.mover())
        width: int = cython.declare(cython.int, 0)
        for index in range(game.move_count):
            node = game.moves[index]
            if node.move in wanted:
                wanted.remove(node.move)
                game.moves[width] = known.get(node.move) or node
                game.moves[width].min_visits = 0 if narrow else node.min_visits
                width += 1
        self.tree.set_root(game.moves, width, game.mover())

    def run(self, signal: Signal, pause: Signal) -> None:
        path = cython.declare(Step[256])  # type: ignore[misc]
        with cython.nogil:
            while not (self.tree.is_full() or signal.expired() or pause.expired()):
                visits = self.tree.begin_playout()
                if visits < 0:
                    break
                depth = self._select(path, visits)
                self._back_up(path, depth, self._evaluate())

    def move_stats(self) -> list[MoveStats]:
        tree, fade = self.tree, self.simulation.rave_fade
        return [tree.stats(n, _estimate(tree.roots + n, fade)) for n in range(tree.width)]

    def _select(self, path: Any, visits: int) -> int:
        """Descends to a leaf, expanding any with enough visits, and returns the depth."""
        self.simulation.rewind()
        path[0].siblings, path[0].count = self.tree.roots, self.tree.width
        path[0].mover = self.tree.mover
        depth = 0
        while True:
            node = _choose(self.simulation, cython.address(path[depth]), visits)
            self.simulation.advance(node.move)
            visits = node.visits
            depth += 1
            if depth == MAX_DEPTH:
                return depth
            if (
                visits > self.simulation.expand_after
                and not load(cython.address(node.children))
                and swap(cython.address(node.children), 0, -1)
            ):
                self.simulation.generate(False)
                self.tree.expand(
                    node, self.simulation.moves, self.simulation.move_count, self.simulation.mover()
                )
            children = load(cython.address(node.children))
            if children <= 0:
                return depth
            path[depth].siblings = self.tree.pool + children + 1
            path[depth].count = self.tree.block(children).count
            path[depth].mover = self.tree.block(children).mover

    def _evaluate(self) -> float:
        memset(self.simulation.amaf, 0, self.simulation.keys)
        reward = self.simulation.playout()
        if self.sample_owners:
            self.simulation.record_owners()
        return reward

    def _back_up(self, path: Any, depth: int, reward: float) -> None:
        for level in range(depth - 1, -1, -1):
            step = cython.address(path[level])
            _learn(self.simulation, step, 1 - reward if step.mover else reward)
        self.tree.tally(path[0].chosen, depth, self.simulation.won, self.simulation.lead)


def _estimate(node: Node, rave_fade: float) -> float:
    """Blends the node's own value with its RAVE value, weighted as by Gelly and Silver."""
    own = node.weight + node.weight * node.rave_weight * rave_fade
    if not own + node.rave_weight:
        return 0
    return (own * node.value + node.rave_weight * node.rave_value) / (own + node.rave_weight)


def _choose(simulation: Simulation, step: Step, visits: int) -> Node:
    """Returns the most urgent sibling, and counts its visit as a virtual loss."""
    fade = simulation.rave_fade
    exploration = simulation.exploration * sqrtf(logf(visits + 1))
    best: float = cython.declare(cython.float, -1)
    step.chosen = step.siblings
    for index in range(step.count):
        node = step.siblings + index
        if node.min_visits > visits:
            continue
        if not node.weight:
            step.chosen = node
            break
        urgency = _estimate(node, fade)
        if exploration:
            urgency += exploration / sqrtf(node.weight)
        if urgency > best:
            best, step.chosen = urgency, node
    chosen: Node = step.chosen
    chosen.visits += 1
    chosen.weight += chosen.weight < MAX_WEIGHT
    chosen.value -= chosen.value / chosen.weight
    return chosen


def _learn(simulation: Simulation, step: Step, reward: float) -> None:
    """Credits the chosen move, and by RAVE each sibling that its player later played first."""
    step.chosen.value += reward / step.chosen.weight
    if not simulation.keys:
        return
    simulation.amaf[step.chosen.key] = step.mover + 1
    simulation.amaf[0] = 0
    for index in range(step.count):
        node = step.siblings + index
        if simulation.amaf[node.key] == step.mover + 1:
            node.rave_weight += node.rave_weight < MAX_WEIGHT
            node.rave_value += (reward - node.rave_value) / node.rave_weight
