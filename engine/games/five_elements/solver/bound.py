"""An admissible lower bound on the turns to solve a position, and a heuristic for the beam.

Sokoban's deadlocks do not apply, because a piece that cannot move can still be reached. Instead,
the bound uses the fact that a merged piece appears on the cell of one of its three parts. So every
future piece descends from one current piece, along a path of pushes.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if not cython.compiled:
    from turnwire.engine.games.five_elements.rules import cells as c
    from turnwire.engine.games.five_elements.rules.board import LevelBoard
    from turnwire.engine.games.five_elements.solver.distances import PushDistances
    from turnwire.engine.games.five_elements.solver.last_move import LastMoveFilter
    from turnwire.engine.games.five_elements.solver.material import Material
    from turnwire.engine.support.intrinsics.bits import ctz
    from turnwire.engine.support.intrinsics.libc import memset

EVERY_ELEMENT = cython.declare(cython.int, 0b111110)
YANG = cython.declare(cython.int, 1 << c.WOOD | 1 << c.FIRE)
YIN = cython.declare(cython.int, 1 << c.METAL | 1 << c.WATER)
FEW = cython.declare(cython.int, 8)  # with more pieces, pairs cost more time than they save
STEP = cython.declare(cython.int, 8)  # in the heuristic, the turns that a unit of progress is worth
FAR = cython.declare(cython.int, 24)  # in the heuristic, the most that one distance counts for


class LowerBound:
    """Estimates how far the unsolved positions of one level are from solved."""

    if TYPE_CHECKING:
        column: Any
        row: Any
        seen: Any  # sets of cells, for `by_groups`
        rim: Any
        claimed: Any
        queue: Any
        enough: int  # a time that is at most this need not be worked out exactly
        first_loss: int
        due: Any  # by turn: the progress that cannot come sooner
        dates: int  # a bit for each turn in `due`
        count: int  # the pieces in the board's `spots`
        elements: Any  # for each of them, the bit of its element
        lifetimes: Any  # and its `lifetime`, if it must go and can never merge; otherwise 0
        needed: int  # the result of `by_material` for the last material counted

    def __init__(self, board: LevelBoard) -> None:
        self.material = Material(board)
        self.last_move = LastMoveFilter()
        self.size = board.size
        for cell in range(board.size):
            self.row[cell], self.column[cell] = cell // board.stride, cell % board.stride
        if board.keeper:
            self.reach = PushDistances(board)

    def turns(self, board: LevelBoard) -> cython.int:
        """Returns a lower bound of at least 1 on the turns to solve, or `NEVER` if unsolvable."""
        least: cython.int = self.cheap_bound(board)
        return self.full_bound(board, least) if least < c.NEVER else c.NEVER

    def cheap_bound(self, board: LevelBoard) -> cython.int:
        """Returns the cheap part of `turns`, which ignores where the pieces stand."""
        if self.material.tally(board) or board.goal == c.MAKE:  # weights are not in the tally
            self.needed = self.by_material(board)
        if not board.keeper and not self.material.in_hand and board.is_still():
            return c.NEVER
        return max(self.needed, 1)

    def full_bound(self, board: LevelBoard, least: cython.int) -> cython.int:
        """Returns the rest of `turns`, which is at least `least`. Call `cheap_bound` first."""
        self.list_pieces(board)
        self.enough = least
        if board.keeper:
            return max(least, self.by_pushes(board))
        if board.unwanted:
            least = max(least, self.by_groups(board))
        return 2 if least == 1 and not self.last_move.is_possible(board) else least

    def list_pieces(self, board: LevelBoard) -> cython.void:
        self.count = board.list_pieces()
        for i in range(self.count):
            self.elements[i] = 1 << c.element_of(board.cells[board.spots[i]])

    def last_moves(self, board: LevelBoard, moves: cython.p_int) -> cython.int:
        """Lists moves as `generate` does, but may omit any that cannot solve the level at once."""
        return board.generate(moves) if board.keeper else self.last_move.generate(board, moves)

    def heuristic(self, board: LevelBoard, turns: cython.int) -> cython.int:
        """Returns a score that is lower for more promising boards, given the result of `turns`."""
        score: cython.int = min(turns, FAR) if board.keeper else 0
        if board.unwanted:
            score = self.distances(board) if board.keeper else self.by_groups(board)
        if board.goal == c.YIN_YANG or board.goal == c.HARMONY:
            score += STEP * self.imbalance(board)
        elif board.goal == c.MAKE:
            # Weight that is gathered in few pieces counts for more.
            gathered: cython.double = 0
            for i in range(self.count):
                share: cython.double = self.material.weight(board.cells[board.spots[i]])
                gathered += share * share / c.WHOLE / c.WHOLE
            score += cython.cast(cython.int, STEP / max(gathered, 0.002))
        for i in range(1, 6):
            if board.unwanted >> i & 1:
                score += STEP * (self.material.placed[i] + self.material.held[i])
                score += self.material.levels[i]
        return score

    def distances(self, board: LevelBoard) -> cython.int:
        """Returns the sum of the unwanted pieces' lifetimes."""
        total: cython.int = 0
        self.enough = 1
        for i in range(self.count):
            if board.unwanted & self.elements[i]:
                total += min(self.lifetime(board, board.spots[i]), FAR)
        return total

    def imbalance(self, board: LevelBoard) -> cython.int:
        levels: cython.p_int = self.material.levels
        gap: cython.int = 0
        if board.goal == c.YIN_YANG:
            yang: cython.int = levels[c.WOOD] + levels[c.FIRE]
            yin: cython.int = levels[c.METAL] + levels[c.WATER]
            return max(yang - yin, yin - yang)
        lowest: cython.int = max(min(levels[1], levels[2], levels[3], levels[4], levels[5]), 1)
        for element in range(1, 6):
            gap += max(levels[element] - lowest, lowest - levels[element])
        return gap

    def by_material(self, board: LevelBoard) -> cython.int:
        """Returns the placements that the goal needs, or `NEVER` if the pieces cannot meet it."""
        ever: cython.p_int = self.material.ever
        needed: cython.int = 0
        if board.goal == c.MAKE:
            return 0 if board.keeper else self.material.placements_to_make(board)
        if board.goal == c.YIN_YANG:
            both: cython.bint = ever[c.WOOD] + ever[c.FIRE] and ever[c.METAL] + ever[c.WATER]
            return 0 if both else c.NEVER
        if board.goal == c.ONLY and not ever[board.goal_element]:
            return c.NEVER
        for element in range(1, 6):
            if board.goal == c.HARMONY:
                if not ever[element]:
                    return c.NEVER
                needed += ever[element] == self.material.held[element]
            elif board.unwanted >> element & 1 and ever[element]:
                needed += self.material.held[element]
                if self.material.is_lasting(board, element):
                    return c.NEVER
        return needed

    # Levels with a keeper.

    def by_pushes(self, board: LevelBoard) -> cython.int:
        """Returns the time that the slowest of the necessary events must take."""
        if board.unwanted:
            return self.to_clear(board)
        if board.goal == c.MAKE:
            return self.to_make(board)
        return self.to_balance(board) if board.goal == c.YIN_YANG else self.to_harmonise(board)

    def to_clear(self, board: LevelBoard) -> cython.int:
        if board.goal == c.ONLY:
            self.enough = max(self.enough, self.to_generate(board, board.goal_element))
        for i in range(self.count):
            self.lifetimes[i] = 0
            if board.unwanted & self.elements[i]:
                turns: cython.int = self.lifetime(board, board.spots[i])
                self.enough = max(self.enough, turns)
                if self.material.ever[c.element_of(board.cells[board.spots[i]])] < 3:
                    self.lifetimes[i] = turns
        for i in range(self.count if self.count <= FEW and self.enough < c.NEVER else 0):
            for j in range(i):
                # This never holds if a lifetime is 0. Below this sum, a pair seldom adds anything.
                if self.lifetimes[i] + self.lifetimes[j] > self.enough:
                    self.enough = max(self.enough, self.to_remove_both(board, i, j))
        return self.enough

    def to_remove_both(self, board: LevelBoard, one: cython.int, other: cython.int) -> cython.int:
        """Returns the turns for two pieces that cannot merge to each meet a remover or drainer."""
        spots: cython.p_int = board.spots
        waits: cython.p_int = self.queue
        apart: cython.p_ushort = self.reach.apart + spots[other] * self.size
        best: cython.int = c.NEVER
        self.list_waits(board, one, waits)
        self.list_waits(board, other, waits + FEW)
        for i in range(self.count):
            alone: cython.int = self.reach.apart[spots[one] * self.size + spots[i]] + waits[i]
            for j in range(self.count if alone < best else 0):
                slower: cython.int = max(alone, apart[spots[j]] + waits[FEW + j])
                if slower >= best:
                    continue
                pushes: cython.int = self.reach.both(spots[one], spots[i], spots[other], spots[j])
                best = min(best, max(slower, pushes + min(waits[i], waits[FEW + j])))
                if best <= self.enough:
                    return best
        return best

    def list_waits(self, board: LevelBoard, one: cython.int, waits: cython.p_int) -> cython.void:
        """Lists the turns that piece `one` survives after touching each piece, or `NEVER`."""
        piece: cython.int = board.cells[board.spots[one]]
        element: cython.int = c.element_of(piece)
        sudden: cython.int = self.material.removers(board, piece)
        drainers: cython.int = self.material.drainers(board, element)
        draining: cython.int = c.level_of(piece) * board.drain - piece // c.WEAR - 1
        for i in range(self.count):
            waits[i] = draining if drainers & self.elements[i] else c.NEVER
            waits[i] = 0 if sudden & self.elements[i] else waits[i]

    def to_make(self, board: LevelBoard) -> cython.int:
        """Bounds a `make` goal: pieces with the goal's total weight must each join a triple."""
        for i in range(self.count):
            piece: cython.int = board.cells[board.spots[i]]
            if self.material.sources[board.goal_element] >> c.element_of(piece) & 1:
                turns: cython.int = self.to_merge(board, board.spots[i], c.NEVER)
                self.schedule(turns, self.material.weight(piece))
        return self.turn_reaching(c.WHOLE)

    def to_balance(self, board: LevelBoard) -> cython.int:
        """Bounds a `yin-yang` goal, counting progress in thirds of a level.

        The heavier side must lose the gap, less what the lighter side gains by generation. That is
        at most a third of those losses and of the Earth that merges.
        """
        sums: cython.p_int = board.sums
        gap: cython.int = sums[c.WOOD] + sums[c.FIRE] - sums[c.METAL] - sums[c.WATER]
        gains: cython.bint = self.material.ever[c.EARTH if gap > 0 else c.WATER] >= 3
        self.schedule_losses(board, YANG if gap > 0 else YIN, 3 + gains)
        for i in range(self.count if gains else 0):
            piece: cython.int = board.cells[board.spots[i]]
            if c.element_of(piece) == c.EARTH:
                self.schedule(self.to_merge(board, board.spots[i], c.NEVER), c.level_of(piece))
        return self.turn_reaching(3 * max(gap, -gap))

    def to_harmonise(self, board: LevelBoard) -> cython.int:
        """Bounds `harmony`: each element must appear, and fall to what the scarcest can reach."""
        most: cython.p_int = self.material.ever_levels
        ceiling: cython.int = min(most[1], most[2], most[3], most[4], most[5])
        least: cython.int = 0
        for element in range(1, 6):
            least = max(least, self.to_generate(board, element))
            if board.sums[element] > ceiling:
                self.schedule_losses(board, 1 << element, 1)
                least = max(least, self.turn_reaching(board.sums[element] - ceiling))
        if not least:  # something must change, all the same
            self.schedule_losses(board, EVERY_ELEMENT, 1)
            least = self.turn_reaching(1)
        return least

    def to_generate(self, board: LevelBoard, element: cython.int) -> cython.int:
        """Returns the fewest turns until an element is on the board."""
        if board.counts[element]:
            return 0
        soonest: cython.int = c.NEVER
        for i in range(self.count):
            if self.material.sources[element] & self.elements[i]:
                soonest = self.to_merge(board, board.spots[i], soonest)
        return soonest

    def schedule_losses(
        self, board: LevelBoard, elements: cython.int, worth: cython.int
    ) -> cython.void:
        """Schedules each level of these elements' pieces for the first turn that it could go."""
        for i in range(self.count):
            piece: cython.int = board.cells[board.spots[i]]
            if elements >> c.element_of(piece) & 1:
                gone: cython.int = self.lifetime(board, board.spots[i])
                for level in range(c.level_of(piece)):
                    self.schedule(min(gone, self.first_loss + level * board.drain), worth)

    def schedule(self, turns: cython.int, worth: cython.int) -> cython.void:
        """Records some progress that cannot come in fewer than `turns` turns."""
        if turns < c.NEVER:
            self.due[min(turns, 63)] += worth
            c.mark(cython.address(self.dates), min(turns, 63))

    def turn_reaching(self, quota: cython.int) -> cython.int:
        """Returns the first turn when the scheduled progress reaches `quota`, and clears it."""
        turns: cython.int = 0
        while self.dates:
            date: cython.int = ctz(self.dates)
            self.dates &= self.dates - 1
            turns = date if quota > 0 else turns
            quota -= self.due[date]
            self.due[date] = 0
        return c.NEVER if quota > 0 else turns

    def lifetime(self, board: LevelBoard, cell: cython.int) -> cython.int:
        """Returns the fewest turns until a piece is removed, merged or drained away.

        It also sets `first_loss` to the fewest turns until draining costs the piece a level.
        """
        piece: cython.int = board.cells[cell]
        removers: cython.int = self.material.removers(board, piece)
        drainers: cython.int = self.material.drainers(board, c.element_of(piece))
        apart: cython.p_ushort = self.reach.apart + cell * self.size
        removed: cython.int = c.NEVER
        drained: cython.int = c.NEVER
        for i in range(self.count):
            pushes: cython.int = apart[board.spots[i]]
            removed = min(removed, pushes if removers & self.elements[i] else c.NEVER)
            drained = min(drained, pushes if drainers & self.elements[i] else c.NEVER)
        self.first_loss = c.NEVER
        if drained < c.NEVER:
            self.first_loss = max(drained - 1, 0) + board.drain - piece // c.WEAR
        removed = min(removed, self.first_loss + (c.level_of(piece) - 1) * board.drain)
        return self.to_merge(board, cell, removed)

    def to_merge(self, board: LevelBoard, cell: cython.int, best: cython.int) -> cython.int:
        """Returns the fewest pushes that put a piece in a triple, or `best` if that is less.

        The pieces of a triple touch, and span two steps of columns and rows together. A push
        shortens that span by at most one.
        """
        element: cython.int = c.element_of(board.cells[cell])
        if self.material.ever[element] < 3 or best <= self.enough:
            return best
        apart: cython.p_ushort = self.reach.apart + cell * self.size
        sources: cython.int = self.material.sources[element]
        alike: cython.int = 0
        for i in range(self.count):
            one: cython.int = board.spots[i]
            self.queue[alike] = one
            alike += (one != cell) & (sources & self.elements[i] != 0)
        for i in range(alike):
            one = self.queue[i]
            for j in range(alike if apart[one] < best else 0):
                two: cython.int = self.queue[j]
                row: cython.p_ushort = self.reach.apart + two * self.size
                pushes: cython.int = max(apart[one], min(row[cell], row[one]))
                if pushes >= best or two == one:
                    continue
                span: cython.int = _spread(self.column, cell, one, two)
                span += _spread(self.row, cell, one, two)
                best = min(best, max(pushes, span - 2))
                if best <= self.enough:
                    return best
        return best

    # Levels with a hand.

    def by_groups(self, board: LevelBoard) -> cython.int:
        """Returns the placements that are needed by the groups of touching pieces that must change.

        A group in which nothing drains stays as it is until a piece is placed beside it. So such
        groups need one placement each, if they share no empty neighbour.
        """
        memset(self.seen, 0, cython.sizeof(self.seen))
        memset(self.claimed, 0, cython.sizeof(self.claimed))
        needed: cython.int = 0
        for i in range(self.count):
            cell: cython.int = board.spots[i]
            unwanted: cython.int = board.unwanted & self.elements[i]
            if unwanted and not c.has(self.seen, cell) and self.flood(board, cell):
                needed += self.claim(board)
        return c.NEVER if needed > self.material.in_hand else needed

    def flood(self, board: LevelBoard, cell: cython.int) -> cython.bint:
        """Marks a piece's group in `seen` and its border in `rim`. Returns False if it drains."""
        memset(self.rim, 0, cython.sizeof(self.rim))
        c.mark(self.seen, cell)
        self.queue[0] = cell
        waiting: cython.int = 1
        draining: cython.bint = False
        while waiting:
            waiting -= 1
            cell = self.queue[waiting]
            draining |= c.has(board.wearing, cell)
            for side in range(4):
                other: cython.int = cell + board.sides[side]
                c.mark(self.rim, other)
                if board.cells[other] and not c.has(self.seen, other):
                    c.mark(self.seen, other)
                    self.queue[waiting] = other
                    waiting += 1
        return not draining

    def claim(self, board: LevelBoard) -> cython.bint:
        """Adds the empty cells of `rim` to `claimed`, or returns False if one is already there."""
        for word in range(board.words):
            if self.rim[word] & self.claimed[word]:
                return False
        for word in range(board.words):
            self.claimed[word] |= self.rim[word] & board.floor[word] & ~board.occupied[word]
        return True


def _spread(axis: cython.p_uchar, a: cython.int, b: cython.int, d: cython.int) -> cython.int:
    spread: cython.int = max(axis[a], axis[b], axis[d]) - min(axis[a], axis[b], axis[d])
    return spread
