"""Finds the placements that could solve a level in one turn, from sums of levels alone."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if not cython.compiled:
    from turnwire.engine.games.five_elements.rules import cells as c
    from turnwire.engine.games.five_elements.rules.board import LevelBoard


class LastMoveFilter:
    """Rules out last moves: without a merge, one turn changes each element's sum only a little.

    Where three pieces might merge, anything is assumed possible. Kind 0 stands for waiting.
    """

    if TYPE_CHECKING:
        count: int  # the pieces in the board's `spots`
        ripe: Any  # by element: the pieces that this turn's draining could cost a level
        crowd: Any  # by element: the most that could then be of one kind with such a piece
        low: Any  # by element: the least and the most that its levels could sum to afterwards
        high: Any

    def is_possible(self, board: LevelBoard) -> cython.bint:
        """Returns False only if no single move solves the level."""
        self.list_pieces(board)
        for slot in range(board.kinds):
            if board.hand[slot] and self.may_solve(board, board.hand_kind[slot]):
                return True
        return self.may_merge_later(board, 0) or self.may_solve_calmly(board, 0)

    def generate(self, board: LevelBoard, moves: cython.p_int) -> cython.int:
        """Lists the board's moves, without the placements that cannot solve the level."""
        count: cython.int = 0
        self.list_pieces(board)
        for slot in range(board.kinds):
            kind: cython.int = board.hand_kind[slot]
            if board.hand[slot] and self.may_solve(board, kind):
                listed: cython.int = board.placements(moves + count, slot)
                count += self.sift(board, kind, moves + count, listed)
        moves[count] = 0
        return count + 1

    def sift(
        self, board: LevelBoard, kind: cython.int, moves: cython.p_int, count: cython.int
    ) -> cython.int:
        """Keeps the placements of one kind that might solve the level, and returns their count."""
        if self.may_merge_later(board, kind):
            return count
        element: cython.int = c.element_of(kind)
        reacting: cython.int = 1 << element | 1 << c.onward(element, 2) | 1 << c.onward(element, 3)
        calmly: cython.bint = self.may_solve_calmly(board, kind)
        kept: cython.int = 0
        for i in range(count):
            cell: cython.int = moves[i] & 511
            moves[kept] = moves[i]
            kept += (
                self.may_solve_at(board, kind, cell) if board.around(cell) & reacting else calmly
            )
        return kept

    def list_pieces(self, board: LevelBoard) -> cython.void:
        worn: cython.int = (board.drain - 1) * c.WEAR
        self.count = board.list_pieces()
        for i in range(6):
            self.ripe[i] = self.crowd[i] = 0
        for i in range(self.count if board.drain else 0):
            piece: cython.int = board.cells[board.spots[i]]
            element: cython.int = c.element_of(piece)
            self.ripe[element] += piece >= worn
            if piece >= worn and c.level_of(piece) > 1:
                kind: cython.int = piece & c.KIND
                alike: cython.int = self.count_of(board, kind, worn)
                alike += self.count_of(board, kind - 1, 0)
                self.crowd[element] = max(self.crowd[element], alike)

    def count_of(self, board: LevelBoard, kind: cython.int, wear: cython.int) -> cython.int:
        """Returns how many pieces of a kind on the board have at least this much wear."""
        count: cython.int = 0
        for i in range(self.count):
            piece: cython.int = board.cells[board.spots[i]]
            count += (piece & c.KIND == kind) & (piece >= wear)
        return count

    def may_merge_later(self, board: LevelBoard, kind: cython.int) -> cython.bint:
        """Returns whether draining might make a triple, with or without the placed piece."""
        element: cython.int = c.element_of(kind)
        crowd: cython.p_int = self.crowd
        if board.drain == 1 and board.counts[element] >= 2:  # the piece itself is ripe
            return True
        most: cython.int = max(crowd[1], crowd[2], crowd[3], crowd[4], crowd[5], crowd[element] + 1)
        return most >= 3

    def may_solve(self, board: LevelBoard, kind: cython.int) -> cython.bint:
        """Returns whether placing a kind on any cell might solve the level.

        A piece removes victims of at most its level plus one, and controllers below its level.
        """
        element: cython.int = c.element_of(kind)
        controller: cython.int = c.onward(element, 3)
        if self.may_merge_later(board, kind):
            return True
        if board.counts[element] >= 2 and self.count_of(board, kind, 0) >= 2:
            return True
        self.expect(board, kind)
        self.low[element] -= c.level_of(kind)
        self.low[c.onward(element, 2)] -= c.level_of(kind) + 1
        self.low[controller] -= min(board.counts[controller], 4) * (c.level_of(kind) - 1)
        return self.spans_goal(board, kind)

    def may_solve_at(self, board: LevelBoard, kind: cython.int, cell: cython.int) -> cython.bint:
        board.cells[cell] = kind
        merges: cython.bint = board.counts[c.element_of(kind)] >= 2 and board.triples(cell) != 0
        lost: cython.int = board.losses(cell)
        board.cells[cell] = 0
        if merges:
            return True
        survivor: cython.int = 0 if lost & c.ITSELF else kind
        self.expect(board, survivor)
        for side in range(4):
            piece: cython.int = board.cells[cell + board.sides[side]] * (lost >> side & 1)
            self.low[c.element_of(piece)] -= c.level_of(piece)
            self.high[c.element_of(piece)] -= c.level_of(piece)
        return self.spans_goal(board, survivor)

    def may_solve_calmly(self, board: LevelBoard, kind: cython.int) -> cython.bint:
        self.expect(board, kind)
        return self.spans_goal(board, kind)

    def expect(self, board: LevelBoard, kind: cython.int) -> cython.void:
        """Sets `low` and `high` for a turn in which the piece is placed and nothing reacts."""
        for i in range(6):
            self.low[i] = board.sums[i] - self.ripe[i]
            self.high[i] = board.sums[i]
        self.low[c.element_of(kind)] += c.level_of(kind) - (board.drain == 1)
        self.high[c.element_of(kind)] += c.level_of(kind)

    def spans_goal(self, board: LevelBoard, kind: cython.int) -> cython.bint:
        """Returns whether the new piece, or sums between `low` and `high`, could meet the goal."""
        low: cython.p_int = self.low
        high: cython.p_int = self.high
        if board.goal == c.MAKE:
            goal: cython.int = board.goal_element << 4 | board.goal_level
            return goal <= kind <= goal | 15
        if board.goal == c.HARMONY:
            least: cython.int = max(1, low[1], low[2], low[3], low[4], low[5])
            most: cython.int = min(high[1], high[2], high[3], high[4], high[5])
            return least <= most
        if board.goal == c.YIN_YANG:
            yang: cython.int = max(low[c.WOOD], 0) + max(low[c.FIRE], 0)
            yin: cython.int = max(low[c.METAL], 0) + max(low[c.WATER], 0)
            top: cython.int = min(high[c.WOOD] + high[c.FIRE], high[c.METAL] + high[c.WATER])
            return max(1, yang, yin) <= top
        remaining: cython.int = 0
        for i in range(1, 6):
            remaining |= (low[i] > 0) << i
        return remaining & board.unwanted == 0
