"""Computes the fewest pushes that bring pieces together, with only the walls in their way."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if not cython.compiled:
    from turnwire.engine.games.five_elements.rules import cells as c
    from turnwire.engine.games.five_elements.rules.board import LevelBoard
    from turnwire.engine.support.intrinsics.libc import free, malloc

BEYOND = cython.declare(cython.int, 10_000)  # out of reach; twice this and `NEVER` fit 16 bits


class PushDistances:
    """Three tables, indexed by `cell * size + other`. Only clearing goals need the last two."""

    if TYPE_CHECKING:
        apart: Any  # the pushes to make pieces on the two cells touch, or `NEVER`
        onto: Any  # the pushes to take a piece from one cell to the other, or `BEYOND`
        beside: Any  # the pushes to take it to a neighbour of the other, or `BEYOND`

    def __init__(self, board: LevelBoard) -> None:
        self.size = board.size
        count: cython.int = self.size * self.size
        self.apart = cython.cast(cython.p_ushort, malloc(3 * count * cython.sizeof(cython.ushort)))
        queue: cython.p_int = cython.cast(cython.p_int, malloc(count * cython.sizeof(cython.int)))
        if not self.apart or not queue:
            free(queue)
            raise MemoryError
        self.onto = self.apart + count
        self.beside = self.onto + count
        with cython.nogil:
            self.measure_apart(board, queue)
            for cell in range(self.size if board.unwanted else 0):
                if c.has(board.floor, cell):
                    self.measure_from(board, cell, queue)
        free(queue)

    def __dealloc__(self) -> None:
        free(self.apart)

    def measure_apart(self, board: LevelBoard, pairs: cython.p_int) -> cython.void:
        """Fills `apart`, by pulling touching pieces away from each other."""
        size: cython.int = self.size
        queued: cython.int = 0
        for one in range(size * size):
            self.apart[one] = c.NEVER
        for one in range(board.stride, size - board.stride):
            for side in range(4):
                if c.has(board.floor, one) and c.has(board.floor, one + board.sides[side]):
                    pairs[queued] = one << 9 | one + board.sides[side]
                    self.apart[one * size + one + board.sides[side]] = 0
                    queued += 1
        done: cython.int = 0
        while done < queued:
            one = pairs[done] >> 9
            other: cython.int = pairs[done] & 511
            pushes: cython.int = self.apart[one * size + other] + 1
            for side in range(4):
                back: cython.int = one + board.sides[side]
                if not c.has(board.floor, back) or self.apart[back * size + other] != c.NEVER:
                    continue
                if back != other and c.has(board.floor, back + board.sides[side]):
                    pairs[queued], pairs[queued + 1] = back << 9 | other, other << 9 | back
                    self.apart[back * size + other] = self.apart[other * size + back] = pushes
                    queued += 2
            done += 1

    def measure_from(
        self, board: LevelBoard, start: cython.int, queue: cython.p_int
    ) -> cython.void:
        """Fills one row of `onto` and of `beside`."""
        onto: cython.p_ushort = self.onto + start * self.size
        beside: cython.p_ushort = self.beside + start * self.size
        for cell in range(self.size):
            onto[cell] = beside[cell] = BEYOND
        onto[start] = 0
        queue[0] = start
        queued: cython.int = 1
        done: cython.int = 0
        while done < queued:
            cell = queue[done]
            for side in range(4):
                to: cython.int = cell + board.sides[side]
                beside[to] = min(beside[to], onto[cell])
                if onto[to] == BEYOND and c.has(board.floor, to) & c.has(
                    board.floor, 2 * cell - to
                ):
                    onto[to] = onto[cell] + 1
                    queue[queued] = to
                    queued += 1
            done += 1

    def both(
        self, one: cython.int, its: cython.int, other: cython.int, others: cython.int
    ) -> cython.int:
        """Returns the pushes for two pieces to each touch a partner, which they may share."""
        first: cython.int = self.apart[one * self.size + its]
        if its == other and others == one:
            return first
        if its == others:
            return min(self.relay(its, one, other), self.relay(its, other, one))
        if its == other:
            return min(self.relay(other, one, others), self.relay(other, others, one))
        if others == one:
            return min(self.relay(one, its, other), self.relay(one, other, its))
        second: cython.int = self.apart[other * self.size + others]
        return first + second

    def relay(self, hub: cython.int, first: cython.int, second: cython.int) -> cython.int:
        """Returns the fewest pushes for the piece on `hub` to touch `first` and then `second`."""
        onto: cython.p_ushort = self.onto + hub * self.size
        beside: cython.p_ushort = self.beside + first * self.size
        apart: cython.p_ushort = self.apart + second * self.size
        least: cython.ushort = onto[second] + beside[second]  # where `apart` has no answer
        for cell in range(self.size):
            pushes: cython.ushort = onto[cell] + beside[cell] + apart[cell]
            least = min(least, pushes)
        return least if least < BEYOND else c.NEVER
