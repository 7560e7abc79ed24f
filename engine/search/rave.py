# cython: infer_types=True, annotation_typing=False
"""Searches with playouts: selects one leaf at a time by RAVE and UCB1.

Threads share the tree without locks. A leaf is claimed before it is expanded, and a visit counts as
a loss until its result arrives (virtual loss). An update that is lost in a race is only noise.
"""

from typing import Any

import cython

from turnwire.engine.search.tree import Standing

if not cython.compiled:
    from turnwire.engine.search.nodes import Node, Step
    from turnwire.engine.search.simulation import Simulation
    from turnwire.engine.search.tree import Tree
    from turnwire.engine.support.intrinsics.atomic import load, swap
    from turnwire.engine.support.intrinsics.libc import logf, memset, sqrtf
    from turnwire.engine.support.signal import Signal

    DEEPEST = MOST_WEIGHT = 0


class Rave:
    """One thread's part in a search with playouts. It can also record who owns each cell."""

    def __init__(self, tree: Tree, simulation: Simulation, owning: bool = False) -> None:
        self.tree, self.simulation, self.owning = tree, simulation, owning

    def plant(self, moves: list[int], path: list[tuple[int, int]] | None) -> None:
        game = self.simulation
        wanted, offered = set(moves), game.sensible()
        for move in sorted(wanted - offered):
            game.offer(move, 0, 0, 0, 0)
        narrow = 2 * len(moves) < len(offered)  # a short list needs no progressive widening
        known = self.tree.known(path, game.mover())
        width: int = cython.declare(cython.int, 0)
        for index in range(game.offered):
            offer = game.offers[index]
            if offer.move in wanted:
                wanted.remove(offer.move)
                game.offers[width] = known.get(offer.move) or offer
                game.offers[width].gate = 0 if narrow else offer.gate
                width += 1
        self.tree.plant(game.offers, width, game.mover())

    def run(self, signal: Signal, pause: Signal) -> None:
        path = cython.declare(Step[256])  # type: ignore[misc]
        with cython.nogil:
            while not (self.tree.is_full() or signal.expired() or pause.expired()):
                visits = self.tree.ticket()
                if visits < 0:
                    break
                depth = self._select(path, visits)
                self._back_up(path, depth, self._evaluate())

    def standings(self) -> list[Standing]:
        tree, fade = self.tree, self.simulation.rave_fade
        return [tree.standing(n, _estimate(tree.roots + n, fade)) for n in range(tree.width)]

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
            if depth == DEEPEST:
                return depth
            if (
                visits > self.simulation.ripe
                and not load(cython.address(node.children))
                and swap(cython.address(node.children), 0, -1)
            ):
                self.simulation.list_afresh(False)
                self.tree.expand(
                    node, self.simulation.offers, self.simulation.offered, self.simulation.mover()
                )
            children = load(cython.address(node.children))
            if children <= 0:
                return depth
            path[depth].siblings = self.tree.pool + children + 1
            path[depth].count = self.tree.brood(children).count
            path[depth].mover = self.tree.brood(children).mover

    def _evaluate(self) -> float:
        memset(self.simulation.first, 0, self.simulation.keys)
        reward = self.simulation.finish()
        if self.owning:
            self.simulation.note_owners()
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
    curiosity = simulation.exploration * sqrtf(logf(visits + 1))
    best: float = cython.declare(cython.float, -1)
    step.chosen = step.siblings
    for index in range(step.count):
        node = step.siblings + index
        if node.gate > visits:
            continue
        if not node.weight:
            step.chosen = node
            break
        urgency = _estimate(node, fade)
        if curiosity:
            urgency += curiosity / sqrtf(node.weight)
        if urgency > best:
            best, step.chosen = urgency, node
    chosen: Node = step.chosen
    chosen.visits += 1
    chosen.weight += chosen.weight < MOST_WEIGHT
    chosen.value -= chosen.value / chosen.weight
    return chosen


def _learn(simulation: Simulation, step: Step, reward: float) -> None:
    """Credits the chosen move, and by RAVE each sibling that its player later played first."""
    step.chosen.value += reward / step.chosen.weight
    if not simulation.keys:
        return
    simulation.first[step.chosen.key] = step.mover + 1
    simulation.first[0] = 0
    for index in range(step.count):
        node = step.siblings + index
        if simulation.first[node.key] == step.mover + 1:
            node.rave_weight += node.rave_weight < MOST_WEIGHT
            node.rave_value += (reward - node.rave_value) / node.rave_weight
