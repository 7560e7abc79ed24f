"""The two compiled searches: A*, which proves, and beam search, which only looks for a solution."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if not cython.compiled:
    from turnwire.engine.games.five_elements.rules import cells as c
    from turnwire.engine.games.five_elements.rules.board import LevelBoard, Moves
    from turnwire.engine.games.five_elements.solver.bound import LowerBound
    from turnwire.engine.games.five_elements.solver.store import NodeStore
    from turnwire.engine.support.signal import Signal

SUPERSEDED = cython.declare(cython.uint, 0xFFFFFFFF)  # replaces a node's turns
LISTS = cython.declare(cython.int, 1024)  # the length of `heads`
MAX_STALE_TURNS = cython.declare(cython.uint, 40)  # turns that a beam goes on without progress
MAX_COMPARED = cython.declare(cython.int, 512)  # the most moves to compare once time is up


class SolverSearch:
    """Expands stored positions, in the order that a subclass picks, until a move solves the level.

    It looks only for solutions shorter than `ceiling`, which may be lowered between runs.
    """

    if TYPE_CHECKING:
        heads: Any  # lists of nodes that wait to be expanded, joined by their links
        options: int  # the number of moves that `parent` has
        tried: int
        current: int
        turns: int  # the turns from the start to the current node's children
        last: int
        nodes: int
        ended: bool
        full: bool

    def __init__(self, board: LevelBoard, budget: int, ceiling: int) -> None:
        self.start = board.copy()
        self.parent = board.copy()
        self.child = board.copy()
        self.moves = Moves()
        self.store = NodeStore(board, budget)
        self.ceiling = ceiling
        self.store.find(board)
        self.heads[0] = self.store.add(0, 0)
        self.store.node(1).link = 0

    def run(self, nodes: cython.ulonglong, signal: Signal) -> None:
        """Searches `nodes` more positions, or until the search has ended or the signal expires."""
        goal: cython.ulonglong = self.nodes + nodes
        steps: cython.uint = 0
        with cython.nogil:
            while not self.ended and self.nodes < goal:
                steps += 1
                if steps % 16 == 1 and signal.expired():
                    break
                if self.tried == self.options:
                    self.open_next()
                elif self.store.count < self.store.room:
                    self.try_move()
                elif not self.store.reserve():
                    self.ended = self.full = True
                elif not self.store.reindex() and signal.expired():
                    break

    def open_next(self) -> cython.void:
        self.current = self.pick()
        if not self.current:
            self.ended = True
            return
        self.store.unpack(self.current, self.parent)
        self.turns = self.store.node(self.current).turns + 1
        self.tried = 0
        self.options = self.list_moves()
        self.options -= self.parent.is_still()  # the pass comes last

    def try_move(self) -> cython.void:
        self.nodes += 1
        self.child.load(self.parent)
        self.child.play(self.moves.codes[self.tried])
        self.tried += 1
        if not self.child.solved:
            self.visit(self.turns)
        elif self.turns < self.ceiling:
            self.last = self.current
            self.ended = True

    def list_moves(self) -> cython.int:
        """Lists the moves to try from `parent` in `moves`, and returns their count."""
        return self.parent.generate(self.moves.codes)

    def pick(self) -> cython.uint:
        """Returns the next node to expand, or 0 if there is none."""
        return 0

    def visit(self, turns: cython.uint) -> cython.void:
        """Stores or drops `child`, which is still unsolved after this many turns."""

    def enqueue(self, place: cython.int, turns: cython.uint) -> cython.void:
        number: cython.uint = self.store.add(self.current, turns)
        self.store.node(number).link = self.heads[place]
        self.heads[place] = number

    def solution(self) -> tuple[str, ...]:
        """Returns the solution found, if any. Nodes store no moves, so each is found again."""
        if not self.last:
            return ()
        trail = [0]
        number: cython.uint = self.last
        while number != 1:
            trail.append(number)
            number = self.store.node(number).parent
        board: LevelBoard = self.start.copy()
        line = []
        for number in reversed(trail):
            move = self._move_to(board, number)
            line.append(board.spell(move))
            board.play(move)
        return tuple(line)

    def _move_to(self, board: LevelBoard, number: cython.uint) -> int:
        """Returns the move that leads to a node's position, or to a solved one for node 0."""
        i: cython.int = 0
        for i in reversed(range(board.generate(self.moves.codes))):  # the pass first
            self.child.load(board)
            self.child.play(self.moves.codes[i])
            self.store.pack(self.child)
            if self.store.holds(number) if number else self.child.solved:
                break
        return int(self.moves.codes[i])


class ProofSearch(SolverSearch):
    """A*, ordered by turns taken plus the lower bound. With no bound it is breadth-first search.

    No solution is shorter than `floor`. So any that it finds is optimal, and if it ends with none
    and is not `full`, there is none below the ceiling. The bound need not be consistent: a position
    that is reached again in fewer turns is expanded again.

    Most of the work lies at the last floor, and most of that in storing children that will never be
    needed. So a position that may be one turn from solved is only scouted: the moves that might
    solve it are tried, nothing is stored, and it waits for the next floor to be expanded.
    """

    if TYPE_CHECKING:
        waiting: int
        cut: bool

    def __init__(
        self, board: LevelBoard, budget: int, ceiling: int, bound: LowerBound | None
    ) -> None:
        super().__init__(board, budget, ceiling)
        self.bound = bound
        self.floor = 1
        self.heads[0], self.heads[1] = 0, self.heads[0]
        self.waiting = 1

    def pick(self) -> cython.uint:
        while self.waiting and self.floor < self.ceiling:
            number: cython.uint = self.heads[self.floor % LISTS]
            if not number:
                self.floor += 1
                continue
            node: c.Node = self.store.node(number)
            self.heads[self.floor % LISTS] = node.link
            self.scouting = self.bound is not None and node.turns + 1 == self.floor
            if self.scouting:
                node.link = self.heads[(self.floor + 1) % LISTS]
                self.heads[(self.floor + 1) % LISTS] = number
                return number
            self.waiting -= 1
            if node.turns != SUPERSEDED:
                return number
        return 0

    def list_moves(self) -> cython.int:
        if self.scouting and self.bound is not None:
            return self.bound.last_moves(self.parent, self.moves.codes)
        return self.parent.generate(self.moves.codes)

    def admits(self, turns: cython.uint, ahead: cython.int) -> cython.bint:
        """Returns whether a solution below the ceiling could pass through such a position."""
        if ahead >= c.NEVER:
            return False
        within: cython.bint = turns + ahead < self.ceiling
        self.cut |= not within
        return within

    def visit(self, turns: cython.uint) -> cython.void:
        if self.scouting:
            return
        ahead: cython.int = 1 if self.bound is None else self.bound.cheap_bound(self.child)
        if not self.admits(turns, ahead):
            return
        known: cython.uint = self.store.find(self.child)
        if known and self.store.node(known).turns <= turns:
            return
        if self.bound is not None:
            to_floor: cython.int = self.floor - turns
            ahead = self.bound.full_bound(self.child, max(ahead, to_floor))
        if not self.admits(turns, ahead):
            return
        total: cython.uint = min(turns + ahead, self.floor + LISTS - 1)
        if known:
            self.store.node(known).turns = SUPERSEDED
        self.enqueue(total % LISTS, turns)
        self.waiting += 1

    @property
    def exhausted(self) -> bool:
        """Whether the search has shown that there is no solution of any length."""
        return self.ended and not (self.last or self.full or self.cut or self.waiting)


class BeamSearch(SolverSearch):
    """Expands, at each turn, only the `width` positions with the best heuristic scores."""

    if TYPE_CHECKING:
        layer: int
        stale: int
        narrowed: bool

    def __init__(
        self, board: LevelBoard, budget: int, ceiling: int, bound: LowerBound, width: int
    ) -> None:
        super().__init__(board, budget, ceiling)
        self.bound = bound
        self.width = width
        self.best_heuristic = LISTS

    def pick(self) -> cython.uint:
        if not self.layer:
            self.select()
        number: cython.uint = self.layer
        if number:
            self.layer = self.store.node(number).link
        return number

    def select(self) -> cython.void:
        """Moves the best of the waiting nodes to `layer`, and forgets the others."""
        self.stale += 1
        if self.stale > MAX_STALE_TURNS + self.start.drain:
            return
        room: cython.size_t = self.width
        for heuristic in range(LISTS):
            number: cython.uint = self.heads[heuristic]
            self.heads[heuristic] = 0
            while number and room:
                following: cython.uint = self.store.node(number).link
                self.store.node(number).link = self.layer
                self.layer = number
                number = following
                room -= 1
            self.narrowed |= number != 0

    def visit(self, turns: cython.uint) -> cython.void:
        if self.store.find(self.child):
            return
        ahead: cython.int = self.bound.turns(self.child)
        if ahead >= c.NEVER or turns + ahead >= self.ceiling:
            return
        heuristic: cython.int = min(self.bound.heuristic(self.child, ahead), LISTS - 1)
        if heuristic < self.best_heuristic:
            self.best_heuristic = heuristic
            self.stale = 0
        self.enqueue(heuristic, turns)


def heuristic_move(board: LevelBoard) -> str:
    """Returns the move that looks best one turn ahead, for when no solution is known."""
    bound: LowerBound = LowerBound(board)
    child: LevelBoard = board.copy()
    moves: Moves = Moves()
    best: cython.int = 0
    lowest: cython.int = c.NEVER
    with cython.nogil:
        for i in range(min(board.generate(moves.codes), MAX_COMPARED)):
            child.load(board)
            child.play(moves.codes[i])
            heuristic: cython.int = -1
            if not child.solved:
                ahead: cython.int = bound.turns(child)
                heuristic = bound.heuristic(child, ahead) if ahead < c.NEVER else c.NEVER
            if heuristic < lowest:
                best, lowest = moves.codes[i], heuristic
    return board.spell(best)
