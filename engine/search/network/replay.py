# cython: annotation_typing=False
"""Takes a simulation to a leaf, starting from a copy of a position on the way where it can."""

from typing import Any

import cython

if not cython.compiled:
    from turnwire.engine.search.network.leaves import Path
    from turnwire.engine.search.nodes import Node
    from turnwire.engine.search.simulation import Simulation
    from turnwire.engine.support.intrinsics.libc import free, malloc, memcpy, memset

    COPIES = BUCKETS = LEAST_MOVES = 0


class Replayer:
    """Keeps the positions of the latest leaves' parents, by the addresses of their nodes."""

    if not cython.compiled:
        nodes: list[Node]
        """The node whose move led to each copy."""
        places: list[int]
        """By the hash of a node: where its copy is, if it has one."""
        oldest: int

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        size = COPIES * self.simulation.position_size
        self.copies: Any = cython.cast(cython.p_char, malloc(size + 1))
        if not self.copies:
            raise MemoryError

    def __dealloc__(self) -> None:
        free(self.copies)

    def forget(self) -> None:
        """Drops the copies. This is needed whenever the tree's nodes may have moved."""
        memset(self.nodes, 0, cython.sizeof(self.nodes))

    def reach(self, path: Path) -> int:
        start = path.depth - 1
        while start and not self._restore(path.nodes[start - 1]):
            start -= 1
        if not start:
            self.simulation.rewind()
        for level in range(start, path.depth - 1):
            self.simulation.advance(path.nodes[level].move)
        if self.simulation.position_size and path.depth - 1 - start >= LEAST_MOVES:
            self._save(path.nodes[path.depth - 2])
        return self.simulation.advance(path.nodes[path.depth - 1].move)

    def _restore(self, node: Node) -> bool:
        place = self.places[cython.cast(cython.size_t, node) % BUCKETS]
        if self.nodes[place] != node:
            return False
        size = self.simulation.position_size
        memcpy(self.simulation.position, self.copies + place * size, size)
        return True

    def _save(self, node: Node) -> None:
        place, size = self.oldest, self.simulation.position_size
        memcpy(self.copies + place * size, self.simulation.position, size)
        self.nodes[place], self.oldest = node, (place + 1) % COPIES
        self.places[cython.cast(cython.size_t, node) % BUCKETS] = place
