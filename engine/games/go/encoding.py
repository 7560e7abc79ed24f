# cython: annotation_typing=False
"""Encodes Go for a network. It predicts the area count, so it serves any komi and rules."""

from typing import Any

import cython

from turnwire.engine.search.network.layout import ALL_SYMMETRIES, BUTTONS, Layout

if not cython.compiled:
    from turnwire.engine.games.go.playouts import GoSimulation
    from turnwire.engine.games.goban import layout as g
    from turnwire.engine.games.goban import planes
    from turnwire.engine.search.network.encoding import Encoding

_PASS_SLOT: int = cython.declare(cython.int, BUTTONS)


class GoEncoding(Encoding):
    def __init__(self, simulation: "GoSimulation") -> None:
        self.game = simulation
        self.game.with_priors = False
        size = self.game.root.size
        super().__init__(simulation, Layout("go-1", size, size, 24, 1, 1, ALL_SYMMETRIES))
        self.score_weight, self.scale = 0.25, 1.5 * size

    def observe(self, cells: Any) -> int:
        b = cython.address(self.game.now)
        planes.draw(b, cells, self.planes, b.passes > 0 and not self.game.judged)
        return 0

    def locate(self, choices: Any, count: int) -> int:
        b = cython.address(self.game.now)
        for index in range(count):
            move = choices[index].move
            choices[index].first = self.move_slots + g.cell_of(b, move) if move else _PASS_SLOT
        return 0

    def banked(self) -> float:
        return -self.game.komi
