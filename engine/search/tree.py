# cython: annotation_typing=False
"""The Monte Carlo tree, stored in a node pool of fixed size."""

import threading
from typing import Any, NamedTuple

import cython

if not cython.compiled:
    from turnwire.engine.search.nodes import BlockPointer, Node, NodePointer, Tally, TallyPointer
    from turnwire.engine.support.intrinsics.atomic import fetch_add, load, store, swap
    from turnwire.engine.support.intrinsics.libc import calloc, free, malloc, memcpy, memmove
    from turnwire.engine.support.signal import Signal

    MAX_VISITS = 0


class MoveStats(NamedTuple):
    """The statistics of one root move. The move whose tuple is greatest is the one to play."""

    proved: float
    """This is above 0 for a proved win, more so for a quick one, and below 0 for a proved loss."""
    visits: int
    estimate: float
    place: int
    """The move's index among the root moves."""
    playouts: float
    """This, `wins` and `lead` are totals for the current search only."""
    wins: float
    lead: float
    prior: float | None = None
    mate: int | None = None


class Tree:
    """A search tree. Children always follow their parent in the pool, so one pass compacts it."""

    def __init__(self, size: int) -> None:
        """Allocates a pool of `size` bytes."""
        self.capacity = min(size // cython.sizeof(Node), 1 << 30)
        self.pool: Any = cython.cast(NodePointer, malloc(self.capacity * cython.sizeof(Node)))
        if not self.pool:
            raise MemoryError
        self.roots: Any = cython.NULL
        self.tallies: Any = cython.NULL
        self.mover = self.inherited = self.started = self.budget = self.deepest = 0
        self.lock = threading.Lock()
        """A thread holds this while it selects or backs up a batch of leaves."""
        self.clear()

    def __dealloc__(self) -> None:
        free(self.pool)
        free(self.roots)
        free(self.tallies)

    def clear(self) -> None:
        self.width, self.used, self.overflowed = 0, 1, False

    def set_root(self, moves: Any, count: int, mover: int) -> int:
        """Makes these nodes the root moves. `compact` must follow."""
        roots = cython.cast(NodePointer, malloc(count * cython.sizeof(Node)))
        tallies = cython.cast(TallyPointer, calloc(count, cython.sizeof(Tally)))
        if not roots or not tallies:
            free(roots)
            free(tallies)
            raise MemoryError
        memcpy(roots, moves, count * cython.sizeof(Node))
        free(self.roots)
        free(self.tallies)
        self.roots, self.tallies, self.width, self.mover = roots, tallies, count, mover
        self.inherited = self.started = self.deepest = 0
        has_children = False
        for index in range(count):
            self.inherited += roots[index].visits
            has_children |= roots[index].children > 0
        if not has_children:
            self.used = 1
        return 0

    def reusable_nodes(self, path: list[tuple[int, int]] | None, mover: int) -> dict[int, Node]:
        """Returns copies of the nodes, by move, that follow a path of (player, move) pairs."""
        nodes, count, turn = self.roots, self.width, self.mover
        if path is None:
            return {}
        for player, move in path:
            children = 0
            for index in range(count if turn == player else 0):
                if nodes[index].move == move:
                    children = nodes[index].children
            if children <= 0:
                return {}
            nodes = self.pool + children + 1
            count, turn = self.block(children).count, self.block(children).mover
        return {nodes[index].move: nodes[index] for index in range(count if turn == mover else 0)}

    def compact(self, least_visits: int, signal: Signal) -> None:
        """Frees unreachable nodes, and the children of nodes with under `least_visits` visits.

        No thread may be searching. If the signal expires, the nodes not yet moved are dropped.
        """
        with cython.nogil:
            self._keep(self.roots, self.width, least_visits)
            source = target = 1
            while source < self.used:
                parent, count = self.block(source).parent, self.block(source).count
                if parent:
                    if signal.expired():
                        break
                    memmove(
                        self.pool + target, self.pool + source, (count + 1) * cython.sizeof(Node)
                    )
                    parent.children = target
                    self.block(target).parent = cython.NULL
                    self._keep(self.pool + target + 1, count, least_visits)
                    target += count + 1
                source += count + 1
            self.used, self.overflowed = target, False

    def is_full(self) -> bool:
        """Returns whether an expansion has failed for lack of room since the last compaction."""
        return load(cython.address(self.overflowed)) != 0

    def set_budget(self, playouts: int) -> None:
        """Limits the number of playouts in this search."""
        self.budget = min(playouts, MAX_VISITS - self.inherited)

    @property
    def playouts(self) -> int:
        with self.lock:
            return min(load(cython.address(self.started)), self.budget)

    @property
    def spent(self) -> bool:
        with self.lock:
            return load(cython.address(self.started)) >= self.budget

    def variation(self, place: int) -> list[int]:
        """Returns the principal variation of a root move, which follows the most visited nodes."""
        node = self.roots + cython.cast(cython.int, place)
        moves = [node.move]
        while load(cython.address(node.children)) > 0:
            count = self.block(node.children).count
            node = siblings = self.pool + node.children + 1
            for index in range(count):
                if siblings[index].visits > node.visits:
                    node = siblings + index
            if node.visits < 2:
                break
            moves.append(node.move)
        return moves

    def block(self, index: int) -> Any:
        return cython.cast(BlockPointer, self.pool + index)

    def _keep(self, nodes: Any, count: int, least_visits: int) -> None:
        """Marks these nodes' children to be kept, and unlinks them until they have been moved."""
        for index in range(count):
            if nodes[index].children > 0 and nodes[index].visits >= least_visits:
                self.block(nodes[index].children).parent = nodes + index
            nodes[index].children = 0

    # A worker calls these.

    def begin_playout(self) -> int:
        """Counts a new playout. Returns the root's visits so far, or -1 if the budget is spent."""
        ticket = fetch_add(cython.address(self.started), 1)
        if ticket < self.budget:
            return self.inherited + ticket
        fetch_add(cython.address(self.started), -1)
        return -1

    def expand(self, leaf: Node, children: Any, count: int, mover: int) -> Any:
        """Gives a claimed leaf children and returns their block, or NULL with the leaf claimed."""
        if not count or count >= self.capacity // 4:
            return cython.NULL
        index = load(cython.address(self.used))
        while index + count < self.capacity and not swap(
            cython.address(self.used), index, index + count + 1
        ):
            index = load(cython.address(self.used))
        if index + count >= self.capacity:
            store(cython.address(self.overflowed), True)
            return cython.NULL
        block = self.block(index)
        block.parent, block.count, block.mover = cython.NULL, count, mover
        memcpy(self.pool + index + 1, children, count * cython.sizeof(Node))
        store(cython.address(leaf.children), index)
        return block

    def tally(self, root: Any, depth: int, won: float, lead: float) -> None:
        """Counts player 0's result of a playout that began `depth` plies below the root."""
        tally = cython.address(self.tallies[root - self.roots])
        tally.playouts += 1
        tally.wins += 1 - won if self.mover else won
        tally.lead += -lead if self.mover else lead
        if depth > self.deepest:
            self.deepest = depth

    def stats(self, place: int, estimate: float) -> MoveStats:
        tally = self.tallies + place
        visits = self.roots[place].visits
        return MoveStats(0, visits, estimate, place, tally.playouts, tally.wins, tally.lead)
