# cython: annotation_typing=False
"""Simulates Belife for a search with a network."""

import cython

if not cython.compiled:
    from turnwire.engine.games.belife import layout as be
    from turnwire.engine.games.belife.network import sets
    from turnwire.engine.games.belife.uniform import UniformSimulation
    from turnwire.engine.games.goban import board
    from turnwire.engine.games.goban import layout as g


class BundledSimulation(UniformSimulation):
    """Below the root, it lists the five placements on a cell as one move, of `ALL_KINDS`.

    Listing the moves also finds the position's stones and sets, which the encoding reads.
    """

    if not cython.compiled:
        found: be.SetMap
        stones: list[int]

    def list_moves(self, root: bool) -> int:
        pos, b = cython.address(self.now), cython.address(self.now.board)
        sets.map_sets(pos, cython.address(self.found))
        self.stone_count = board.list_stones(b, self.stones)
        if root or self.is_over():
            return UniformSimulation.list_moves(self, root)
        self._list_placements()
        for index in range(self.stone_count):
            point = self.stones[index]
            if (b.points[point].colour == b.turn) & (pos.partner[point] != 0):
                self.add_shifts(point)
            elif self.is_for_hire(point) & (b.points[point].colour != b.turn):
                self.add_if_safe(be.new_move(be.HIRE, 0, point))
        return self.add_other(g.PASS)

    def is_for_hire(self, point: int) -> int:
        """Returns 1 if the piece on a point would complete an enterprise for its opponent."""
        b, kind = cython.address(self.now.board), self.now.kinds[point]
        hirer = self.found.theirs if b.points[point].colour == b.turn else 0
        is_needed = be.bit_at(self.found.joins[be.ALL_KINDS ^ kind], hirer + point)
        return is_needed & (self.now.partner[point] == 0) & (kind & (be.WORKER | be.MANAGER) != 0)

    def _list_placements(self) -> int:
        b = cython.address(self.now.board)
        nodes = self.add_blank_moves(b.empties)
        count: int = cython.declare(cython.int, 0)
        for slot in range(b.empties):
            point = b.points[slot].empty_point
            nodes[count].move = be.new_move(be.ALL_KINDS, 0, point)
            count += (point != b.ko) & g.is_playable(b, point, b.turn)
        self.move_count -= b.empties - count
        return 0
