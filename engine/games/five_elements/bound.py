"""How far a position is from solved: a bound that proofs rest on, and a guess for the beam.

Sokoban's deadlocks do not carry over, since a piece that cannot move can still be reached. What
holds instead: a new piece appears on the cell of one of its three, so every piece of the future
descends from one piece of the present, along a path of pushes.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from turnwire.engine.games.five_elements import cells as c
    from turnwire.engine.games.five_elements.board import Board
    from turnwire.engine.games.five_elements.stock import Stock

    free: Any
    malloc: Any
    memset: Any
else:
    from cython.cimports.libc.stdlib import free, malloc
    from cython.cimports.libc.string import memset
    from cython.cimports.turnwire.engine.games.five_elements import cells as c
    from cython.cimports.turnwire.engine.games.five_elements.board import Board
    from cython.cimports.turnwire.engine.games.five_elements.stock import Stock

EVERY_ELEMENT = cython.declare(cython.int, 0b111110)
STEP = cython.declare(cython.int, 8)  # in a guess, the turns that one piece of progress is worth
FAR = cython.declare(cython.int, 24)  # in a guess, the most that one distance counts for


@cython.final
@cython.cclass
class Bound:
    """Judges the unsolved positions of one level."""

    if TYPE_CHECKING:
        apart: Any  # by pair of cells: the fewest pushes that make pieces there touch
        column: Any
        row: Any
        group_of: Any
        queue: Any
        total: int

    def __init__(self, board: Board) -> None:
        self.stock = Stock()
        self.size = board.size
        for cell in range(board.size):
            self.row[cell], self.column[cell] = divmod(cell, board.stride)
        if not board.keeper:
            return
        count: cython.int = self.size * self.size
        self.apart = cython.cast(cython.p_ushort, malloc(count * cython.sizeof(cython.ushort)))
        pairs: cython.p_int = cython.cast(cython.p_int, malloc(count * cython.sizeof(cython.int)))
        if not self.apart or not pairs:
            free(pairs)
            raise MemoryError
        with cython.nogil:
            self.measure(board, pairs)
        free(pairs)

    def __dealloc__(self) -> None:
        free(self.apart)

    def measure(self, board: Board, pairs: cython.p_int) -> cython.void:
        """Fill `apart`, by pulling touching pieces away from each other with only walls about."""
        size: cython.int = self.size
        queued: cython.int = 0
        one: cython.int
        side: cython.int
        for one in range(size * size):
            self.apart[one] = c.NEVER
        for one in range(board.stride, size - board.stride):
            for side in range(4):
                if c.has(board.floor, one) and c.has(board.floor, one + board.sides[side]):
                    pairs[queued] = one * size + one + board.sides[side]
                    self.apart[pairs[queued]] = 0
                    queued += 1
        done: cython.int = 0
        while done < queued:
            one = pairs[done] // size
            other: cython.int = pairs[done] % size
            for side in range(4):
                back: cython.int = one + board.sides[side]
                if not c.has(board.floor, back) or self.apart[back * size + other] != c.NEVER:
                    continue
                if back != other and c.has(board.floor, back + board.sides[side]):
                    pairs[queued] = back * size + other
                    pairs[queued + 1] = other * size + back
                    self.apart[pairs[queued]] = self.apart[pairs[done]] + 1
                    self.apart[pairs[queued + 1]] = self.apart[pairs[queued]]
                    queued += 2
            done += 1

    def turns(self, board: Board) -> cython.int:
        """At least 1, and never more than the fewest turns that solve it. `NEVER` if none do."""
        self.stock.tally(board)
        self.total = 0
        least: cython.int = self.by_stock(board)
        if least >= c.NEVER:
            return c.NEVER
        if board.keeper:
            least = self.by_pushes(board)
        elif board.unwanted:
            least = max(least, self.by_groups(board))
        return max(least, 1)

    def guess(self, board: Board) -> cython.int:
        """Lower looks more promising. Call `turns` first, which sums its distances in `total`."""
        score: cython.int = self.total
        i: cython.int
        if board.goal == c.YIN_YANG or board.goal == c.HARMONY:
            score += STEP * self.imbalance(board)
        elif board.goal == c.MAKE:
            # Weight that is gathered in few pieces counts for more.
            gathered: cython.double = 0
            for i in range(self.stock.count):
                share: cython.double = self.stock.weight(board, board.cells[board.spots[i]])
                gathered += share * share / c.WHOLE / c.WHOLE
            score += cython.cast(cython.int, STEP / max(gathered, 0.002))
        for i in range(1, 6):
            if board.unwanted >> i & 1:
                score += STEP * (self.stock.placed[i] + self.stock.held[i]) + self.stock.levels[i]
        return score

    def imbalance(self, board: Board) -> cython.int:
        levels: cython.p_int = self.stock.levels
        gap: cython.int = 0
        element: cython.int
        if board.goal == c.YIN_YANG:
            yang: cython.int = levels[c.WOOD] + levels[c.FIRE]
            yin: cython.int = levels[c.METAL] + levels[c.WATER]
            return max(yang - yin, yin - yang)
        lowest: cython.int = max(min(levels[1], levels[2], levels[3], levels[4], levels[5]), 1)
        for element in range(1, 6):
            gap += max(levels[element] - lowest, lowest - levels[element])
        return gap

    def by_stock(self, board: Board) -> cython.int:
        """The placements that the goal needs, or `NEVER` if the pieces cannot meet it."""
        ever: cython.p_int = self.stock.ever
        needed: cython.int = 0
        element: cython.int
        if board.goal == c.MAKE:
            return self.stock.placements_to_make(board)
        if board.goal == c.YIN_YANG:
            both: cython.bint = ever[c.WOOD] + ever[c.FIRE] and ever[c.METAL] + ever[c.WATER]
            return 0 if both else c.NEVER
        if board.goal == c.ONLY and not ever[board.goal_element]:
            return c.NEVER
        for element in range(1, 6):
            if board.goal == c.HARMONY:
                if not ever[element]:
                    return c.NEVER
                needed += ever[element] == self.stock.held[element]
            elif board.unwanted >> element & 1 and ever[element]:
                needed += self.stock.held[element]
                if self.stock.is_lasting(board, element):
                    return c.NEVER
        return needed

    # Levels with a keeper.

    def by_pushes(self, board: Board) -> cython.int:
        """The longest that any one thing which must happen will take."""
        least: cython.int = 0
        i: cython.int
        if board.unwanted:
            for i in range(self.stock.count):
                piece: cython.int = board.cells[board.spots[i]]
                if board.unwanted >> c.element_of(piece) & 1:
                    turns: cython.int = self.fate(board, board.spots[i], c.level_of(piece))
                    least = max(least, turns)
                    self.total += min(turns, FAR)
            return least
        if board.goal == c.MAKE:
            least = c.NEVER
            for i in range(self.stock.count):
                element: cython.int = c.element_of(board.cells[board.spots[i]])
                if self.stock.sources[board.goal_element] >> element & 1:
                    least = self.gathering(board, board.spots[i], least)
        else:
            least = self.soonest_change(board, EVERY_ELEMENT)
        self.total = min(least, FAR)
        if board.goal == c.HARMONY:
            most: cython.p_int = self.stock.ever_levels
            ceiling: cython.int = min(most[1], most[2], most[3], most[4], most[5])
            for i in range(1, 6):
                if self.stock.levels[i] > ceiling:
                    least = max(least, self.soonest_change(board, 1 << i))
        return least

    def soonest_change(self, board: Board, elements: cython.int) -> cython.int:
        soonest: cython.int = c.NEVER
        i: cython.int
        for i in range(self.stock.count):
            if soonest > 1 and elements >> c.element_of(board.cells[board.spots[i]]) & 1:
                soonest = min(soonest, self.fate(board, board.spots[i], 1))
        return soonest

    def fate(self, board: Board, cell: cython.int, levels: cython.int) -> cython.int:
        """The fewest turns until a piece is removed, is merged, or is drained of these levels."""
        piece: cython.int = board.cells[cell]
        removers: cython.int = self.stock.removers(board, piece)
        drainers: cython.int = 0
        if self.stock.can_drain(board, c.element_of(piece)):
            drainers = self.stock.sources[c.onward(c.element_of(piece), 1)]
        draining: cython.int = levels * board.drain - piece // c.WEAR
        soonest: cython.int = c.NEVER
        i: cython.int
        for i in range(self.stock.count):
            element: cython.int = c.element_of(board.cells[board.spots[i]])
            pushes: cython.int = self.apart[cell * self.size + board.spots[i]]
            if removers >> element & 1:
                soonest = min(soonest, pushes)
            if drainers >> element & 1 and pushes < c.NEVER:
                soonest = min(soonest, max(pushes - 1, 0) + draining)
        return self.gathering(board, cell, soonest)

    def gathering(self, board: Board, cell: cython.int, best: cython.int) -> cython.int:
        """The fewest pushes that put a piece in a triple, or `best` if that is less.

        Three in a triple are joined by touch, and span two steps of columns and rows together.
        A push shortens that span by one at most.
        """
        element: cython.int = c.element_of(board.cells[cell])
        if self.stock.ever[element] < 3:
            return best
        alike: cython.int = 0
        i: cython.int
        j: cython.int
        for i in range(self.stock.count):
            one: cython.int = board.spots[i]
            if one != cell and self.stock.sources[element] >> c.element_of(board.cells[one]) & 1:
                self.queue[alike] = one
                alike += 1
        for i in range(alike):
            one = self.queue[i]
            first: cython.int = self.apart[cell * self.size + one]
            for j in range(alike):
                if first >= best or best <= 1:
                    break
                two: cython.int = self.queue[j]
                if two == one:
                    continue
                span: cython.int = _spread(self.column, cell, one, two)
                span += _spread(self.row, cell, one, two)
                row: cython.p_ushort = self.apart + two * self.size
                best = min(best, max(first, min(row[cell], row[one]), span - 2))
        return best

    # Levels with a hand.

    def by_groups(self, board: Board) -> cython.int:
        """A group of touching pieces in which none drains stays as it is until a piece is placed
        beside it. Such groups that must change, and share no empty neighbour, need one each."""
        memset(self.group_of, 0, self.size * cython.sizeof(cython.int))
        needed: cython.int = 0
        i: cython.int
        j: cython.int
        for i in range(self.stock.count):
            if self.group_of[board.spots[i]]:
                continue
            members: cython.int = self.flood(board, board.spots[i])
            elements: cython.int = 0
            draining: cython.bint = False
            for j in range(members):
                elements |= 1 << c.element_of(board.cells[self.queue[j]])
                draining |= board.drain != 0 and board.is_drained(self.queue[j])
            if elements & board.unwanted and not draining:
                needed += self.claim(board, members)
        self.total = needed
        return c.NEVER if needed > self.stock.in_hand else needed

    def flood(self, board: Board, cell: cython.int) -> cython.int:
        """List in `queue` the group of the piece here, mark it, and count it."""
        self.queue[0] = cell
        self.group_of[cell] = cell
        members: cython.int = 1
        done: cython.int = 0
        side: cython.int
        while done < members:
            for side in range(4):
                other: cython.int = self.queue[done] + board.sides[side]
                if board.cells[other] and not self.group_of[other]:
                    self.group_of[other] = cell
                    self.queue[members] = other
                    members += 1
            done += 1
        return members

    def claim(self, board: Board, members: cython.int) -> cython.bint:
        """Mark the empty neighbours of the group in `queue`, unless one is another group's."""
        i: cython.int
        for i in range(4 * members):
            cell: cython.int = self.queue[i >> 2] + board.sides[i & 3]
            if board.is_free(cell) and self.group_of[cell]:
                return False
        for i in range(4 * members):
            cell = self.queue[i >> 2] + board.sides[i & 3]
            if board.is_free(cell):
                self.group_of[cell] = self.queue[0]
        return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _spread(axis: cython.p_uchar, a: cython.int, b: cython.int, d: cython.int) -> cython.int:
    spread: cython.int = max(axis[a], axis[b], axis[d]) - min(axis[a], axis[b], axis[d])
    return spread
