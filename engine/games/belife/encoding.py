# cython: annotation_typing=False
# mypy: warn-return-any=False
"""Encodes Belife for a network, including the sets that a piece on each cell would join."""

from typing import Any

import cython

from turnwire.engine.search.network.layout import ALL_SYMMETRIES, BUTTONS, Layout

if not cython.compiled:
    from turnwire.engine.games.belife import layout as be
    from turnwire.engine.games.belife import pieces
    from turnwire.engine.games.belife.uniform import UniformSimulation
    from turnwire.engine.games.goban import layout as g
    from turnwire.engine.games.goban import planes
    from turnwire.engine.games.goban.planes import ON
    from turnwire.engine.search.network.encoding import Encoding
    from turnwire.engine.search.network.leaves import Choice
    from turnwire.engine.support.intrinsics.bits import ctz

    FREE = MEMBER = LACKING = COMPLETES = THEY_COMPLETE = THEY_NEARLY_COMPLETE = FOR_HIRE = 0
    MAY_LEAVE = MAY_ARRIVE = PLACE = ARRIVE = HIRED = LEAVE = 0

_PASS_SLOT: int = cython.declare(cython.int, BUTTONS)


class BelifeEncoding(Encoding):
    """Belife's encoding, in which all the placements on one cell form a family."""

    if not cython.compiled:
        cells: list[int]
        """The cell index of each point."""

    def __init__(self, simulation: "UniformSimulation") -> None:
        self.game = simulation
        b = cython.address(self.game.root.board)
        layout = Layout("belife-1", b.size, b.size, 40, LEAVE + 1, 1, ALL_SYMMETRIES)
        super().__init__(simulation, layout)
        self.score_weight, self.scale = 0.35, 1.5 * b.size
        for point in range(b.span):
            self.cells[point] = g.cell_of(b, point)

    def observe(self, cells: Any) -> int:
        pos, b = cython.address(self.game.now), cython.address(self.game.now.board)
        planes.draw(b, cells, self.planes, b.passes > 0)
        for point in range(b.span):
            colour = b.points[point].colour
            if colour == g.EDGE:
                continue
            cell = cells + self.cells[point] * self.planes
            if colour == g.EMPTY:
                self._draw_sets(point, cell)
            else:
                cell[(MEMBER if pos.partner[point] else FREE) + ctz(pos.kinds[point])] = ON
                cell[FOR_HIRE] = ON * pieces.can_hire(pos, point, colour ^ g.EDGE)
        for index in range(self.game.move_count):
            move = self.game.moves[index].move
            if be.origin_of(move):
                cells[self.cells[be.origin_of(move)] * self.planes + MAY_LEAVE] = ON
                cells[self.cells[be.target_of(move)] * self.planes + MAY_ARRIVE] = ON
        return 0

    def locate(self, choice: "Choice") -> int:
        kind, target = be.kind_of(choice.move), be.target_of(choice.move)
        if choice.move == g.PASS:
            choice.first = _PASS_SLOT
        elif kind == be.HIRE:
            choice.first = self._slot(HIRED, target)
        elif kind:
            choice.first = self._slot(PLACE + ctz(kind), target)
            choice.family = 1 + self.cells[target]
        else:
            origin = be.origin_of(choice.move)
            choice.first = self._slot(ARRIVE + ctz(self.game.now.kinds[origin]), target)
            choice.second = self._slot(LEAVE, origin)
        return 0

    def banked(self) -> float:
        return be.material_lead(cython.address(self.game.now)) - self.game.komi

    def _draw_sets(self, point: int, cell: Any) -> None:
        found: be.SetSearch = cython.declare(be.SetSearch)
        turn = self.game.now.board.turn
        size = self._largest_set(point, turn, cython.address(found))
        for kind in range(5 if size > 1 else 0):
            if found.lacking[size] >> kind & 1:
                cell[LACKING + kind] = ON * (size - 1) // 4
        cell[COMPLETES] = ON * (size == 5)
        size = self._largest_set(point, turn ^ g.EDGE, cython.address(found))
        cell[THEY_COMPLETE], cell[THEY_NEARLY_COMPLETE] = ON * (size == 5), ON * (size == 4)

    def _largest_set(self, point: int, colour: int, found: be.SetSearch) -> int:
        b = cython.address(self.game.now.board)
        if not g.sides_of(b, point, colour) and not g.corners_of(b, point, colour):
            return 1
        pieces.find_sets(cython.address(self.game.now), point, colour, 0, found)
        return be.largest_set(found)

    def _slot(self, plane: int, point: int) -> int:
        return self.move_slots + plane * self.area + self.cells[point]
