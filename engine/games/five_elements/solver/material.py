"""Computes optimistic bounds on what the pieces could still become, wherever they stand."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if not cython.compiled:
    from turnwire.engine.games.five_elements.rules import cells as c
    from turnwire.engine.games.five_elements.rules.board import LevelBoard


class Material:
    """The counts of pieces by element. A set of elements is a mask, with bit `element` for each."""

    if TYPE_CHECKING:
        in_hand: int
        hand: Any  # the board's hand, when it was last counted
        shares: Any  # the `weight` of each kind
        placed: Any  # pieces on the board
        held: Any  # pieces in the hand
        levels: Any  # the sum of levels on the board
        ever: Any  # the most pieces that can ever have been of the element, increase aside
        ever_levels: Any  # the most that its levels can ever sum to
        sources: Any  # the elements whose pieces it is, or could be generated from
        passed: Any
        passed_levels: Any

    def __init__(self, board: LevelBoard) -> None:
        self.placed[c.WOOD] = -1  # matches no board, so that the first count is made
        for element in range(1, 6 if board.goal == c.MAKE else 0):
            for level in range(1, 10):
                steps = (board.goal_element - element + 5) % 5 + max(board.goal_level - level, 0)
                self.shares[element << 4 | level] = c.WHOLE // 3 ** int(steps)

    def is_current(self, board: LevelBoard) -> cython.bint:
        differences: cython.int = 0
        for i in range(1, 6):
            differences |= self.placed[i] ^ board.counts[i] | self.levels[i] ^ board.sums[i]
        for i in range(board.kinds):
            differences |= self.hand[i] ^ board.hand[i]
        return not differences

    def tally(self, board: LevelBoard) -> cython.bint:
        """Counts the board's material, and returns whether it has changed, which is seldom."""
        if self.is_current(board):
            return False
        self.in_hand = 0
        for element in range(1, 6):
            self.held[element] = 0
            self.placed[element] = board.counts[element]
            self.ever_levels[element] = self.levels[element] = board.sums[element]
        for i in range(board.kinds):
            element = c.element_of(board.hand_kind[i])
            self.hand[i] = board.hand[i]
            self.in_hand += board.hand[i]
            self.held[element] += board.hand[i]
            self.ever_levels[element] += board.hand[i] * c.level_of(board.hand_kind[i])
        for element in range(1, 6):
            self.ever[element] = self.placed[element] + self.held[element]
            self.sources[element] = 1 << element
        self.propagate()
        return True

    def propagate(self) -> cython.void:
        """Credits each element with a third of its source, around the cycle until none grows."""
        for element in range(1, 6):
            self.passed[element] = self.passed_levels[element] = 0
        grew: cython.bint = True
        while grew:
            grew = False
            for element in range(1, 6):
                if self.ever[element] < 3:
                    continue
                child: cython.int = c.onward(element, 1)
                pieces: cython.int = self.ever[element] // 3 - self.passed[element]
                levels: cython.int = self.ever_levels[element] // 3 - self.passed_levels[element]
                grew |= (pieces | levels | self.sources[element] & ~self.sources[child]) != 0
                self.passed[element] += pieces
                self.passed_levels[element] += levels
                self.ever[child] += pieces
                self.ever_levels[child] += levels
                self.sources[child] |= self.sources[element]

    def can_drain(self, board: LevelBoard, element: cython.int) -> cython.bint:
        drains: cython.bint = (board.drain != 0) & (self.ever[c.onward(element, 1)] > 0)
        return drains

    def drainers(self, board: LevelBoard, element: cython.int) -> cython.int:
        """Returns the elements whose pieces might drain this element, now or later."""
        sources: cython.int = self.sources[c.onward(element, 1)]
        return sources if self.can_drain(board, element) else 0

    def removers(self, board: LevelBoard, piece: cython.int) -> cython.int:
        """Returns the elements whose pieces might remove this piece by control, now or later.

        A piece falls to a controller of at least its level less one, or to victims of at least its
        level plus one. Draining may first bring it down to level 1.
        """
        element: cython.int = c.element_of(piece)
        level: cython.int = 1 if self.can_drain(board, element) else c.level_of(piece)
        victim: cython.int = c.onward(element, 2)
        controller: cython.int = c.onward(element, 3)
        below: cython.int = self.sources[victim] * (self.ever_levels[victim] > level)
        strong: cython.bint = self.ever_levels[controller] >= max(level - 1, 1)
        found: cython.int = below | self.sources[controller] * strong
        return found

    def is_lasting(self, board: LevelBoard, element: cython.int) -> cython.bint:
        """Returns whether a piece of this element exists that nothing could ever remove."""
        if self.ever[element] >= 3 or self.can_drain(board, element):
            return False
        present: cython.int = self.placed[element] + self.held[element]
        return present > 0 and not self.removers(board, element << 4 | 1)

    def weight(self, piece: cython.int) -> cython.int:
        """Returns a piece's share of a `make` goal, whose total is `WHOLE`.

        It takes three pieces to gain a level or to move one step around the cycle, so no reaction
        adds to the total weight.
        """
        share: cython.int = self.shares[piece & c.KIND]
        return share

    def placements_to_make(self, board: LevelBoard) -> cython.int:
        """Returns how many pieces must come from the hand to give a `make` goal its weight."""
        lacking: cython.int = c.WHOLE
        heaviest: cython.int = 0
        in_hand: cython.int = 0
        for i in range(board.list_pieces()):
            lacking -= self.weight(board.cells[board.spots[i]])
        if lacking <= 0:
            return 0
        for i in range(board.kinds):
            if board.hand[i]:
                share: cython.int = self.weight(board.hand_kind[i])
                heaviest = max(heaviest, share)
                in_hand += share * board.hand[i]
        return c.NEVER if in_hand < lacking else (lacking + heaviest - 1) // heaviest
