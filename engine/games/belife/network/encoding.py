# cython: annotation_typing=False
# mypy: warn-return-any=False
"""Encodes Belife for a network, including the sets that a piece on each cell would join."""

from typing import Any

import cython

from turnwire.engine.search.network.layout import ALL_SYMMETRIES, BUTTONS, Layout

if not cython.compiled:
    from turnwire.engine.games.belife import layout as be
    from turnwire.engine.games.belife.network.bundles import BundledSimulation
    from turnwire.engine.games.goban import layout as g
    from turnwire.engine.games.goban import planes
    from turnwire.engine.games.goban.planes import ON
    from turnwire.engine.search.network.encoding import Encoding
    from turnwire.engine.support.intrinsics.bits import ctz

    FREE = MEMBER = LACKING = COMPLETES = THEY_COMPLETE = THEY_NEARLY_COMPLETE = FOR_HIRE = 0
    MAY_LEAVE = MAY_ARRIVE = PLACE = ARRIVE = HIRED = LEAVE = 0

_PASS_SLOT: int = cython.declare(cython.int, BUTTONS)


class BelifeEncoding(Encoding):
    """Belife's encoding, in which all the placements on one cell form a family."""

    if not cython.compiled:
        cells: list[int]
        """The cell index of each point."""

    def __init__(self, simulation: "BundledSimulation") -> None:
        self.game = simulation
        b = cython.address(self.game.root.board)
        layout = Layout("belife-1", b.size, b.size, 40, LEAVE + 1, 1, ALL_SYMMETRIES)
        super().__init__(simulation, layout)
        self.score_weight, self.scale = 0.35, 1.5 * b.size
        for point in range(b.span):
            self.cells[point] = g.cell_of(b, point)

    def observe(self, cells: Any) -> int:
        b = cython.address(self.game.now.board)
        planes.draw(b, cells, self.planes, b.passes > 0)
        for index in range(self.game.stone_count):
            point = self.game.stones[index]
            self._draw_piece(point, cells + self.cells[point] * self.planes)
        for slot in range(b.empties):
            point = b.points[slot].empty_point
            self._draw_sets(point, cells + self.cells[point] * self.planes)
        for index in range(self.game.move_count):
            move = self.game.moves[index].move
            if be.origin_of(move):
                cells[self.cells[be.origin_of(move)] * self.planes + MAY_LEAVE] = ON
                cells[self.cells[be.target_of(move)] * self.planes + MAY_ARRIVE] = ON
        return 0

    def locate(self, choices: Any, count: int) -> int:
        for index in range(count):
            choice = choices + index
            kind, target = be.kind_of(choice.move), be.target_of(choice.move)
            if kind & be.ALL_KINDS:
                choice.first = self._slot(PLACE + ctz(kind), target)
                choice.family = 1 + self.cells[target]
                choice.more = 4 if kind == be.ALL_KINDS else 0
            elif origin := be.origin_of(choice.move):
                choice.first = self._slot(ARRIVE + ctz(self.game.now.kinds[origin]), target)
                choice.second = self._slot(LEAVE, origin)
            else:
                choice.first = self._slot(HIRED, target) if kind == be.HIRE else _PASS_SLOT
        return 0

    def unbundle(self, move: int, index: int) -> int:
        if be.kind_of(move) != be.ALL_KINDS:
            return move
        return be.new_move(1 << index, 0, be.target_of(move))

    def banked(self) -> float:
        return be.material_lead(cython.address(self.game.now)) - self.game.komi

    def _draw_piece(self, point: int, cell: Any) -> None:
        is_free: int = cython.declare(cython.int, self.game.now.partner[point] == 0)
        cell[MEMBER + (FREE - MEMBER) * is_free + ctz(self.game.now.kinds[point])] = ON
        cell[FOR_HIRE] = ON * self.game.is_for_hire(point)

    def _draw_sets(self, point: int, cell: Any) -> None:
        found, joined = cython.address(self.game.found), 0
        for size in range(2, 6):
            joined += be.bit_at(found.sized[size], point)
        for kind in range(5):
            cell[LACKING + kind] = ON * joined // 4 * be.bit_at(found.lacking[kind], point)
        cell[COMPLETES] = ON * (joined == 4)
        they_complete = be.bit_at(found.sized[5], found.theirs + point)
        they_near = be.bit_at(found.sized[4], found.theirs + point) - they_complete
        cell[THEY_COMPLETE], cell[THEY_NEARLY_COMPLETE] = ON * they_complete, ON * they_near

    def _slot(self, plane: int, point: int) -> int:
        return self.move_slots + plane * self.area + self.cells[point]
