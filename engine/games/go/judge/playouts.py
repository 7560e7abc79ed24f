# cython: annotation_typing=False
"""Plays out a stopped game inside a zone, to estimate ownership or to fight over one group.

The seed is fixed, and the ko, the passes and the earlier moves are ignored, so the results depend
only on the stones.
"""

from collections.abc import Collection

import cython

if not cython.compiled:
    from turnwire.engine.games.go.judge import policy
    from turnwire.engine.games.go.judge.zone import Zone
    from turnwire.engine.games.go.playouts import GoSimulation
    from turnwire.engine.games.goban import board, tactics
    from turnwire.engine.games.goban import layout as g
    from turnwire.engine.games.goban.state import GobanState
    from turnwire.engine.search.simulation import Simulation
    from turnwire.engine.support.signal import Signal


class ZonePlayouts(GoSimulation):
    """Playouts that are confined to a zone. A chain with a liberty outside cannot be captured."""

    if not cython.compiled:
        zone: Zone

    def __init__(self, state: GobanState, zone: Collection[int]) -> None:
        Simulation.__init__(self, 0)  # the komi and the tuning of the game's search do not apply
        board.clear(cython.address(self.root), cython.cast(GobanState, state).board.size)
        for point, colour in state.colours().items():
            board.put(cython.address(self.root), point, colour)
        for point in range(self.root.span):
            if self.root.points[point].colour != g.EDGE and point in zone:
                self.zone.points[self.zone.size] = point
                self.zone.holds[point] = True
                self.zone.size += 1

    def owner_shares(self, playouts: int, signal: Signal) -> dict[int, tuple[float, float]] | None:
        """Returns how often each point of the zone ends as Black's and as White's.

        The colours take turns to move first. Returns None if the signal expires.
        """
        counts = cython.declare("int[703][4]")
        for point in range(self.root.span):
            counts[point][g.BLACK] = counts[point][g.WHITE] = counts[point][g.EDGE] = 0
        with cython.nogil:
            for index in range(playouts):
                if signal.expired():
                    break
                self.rewind()
                self.now.turn = g.BLACK + index % 2
                self.play_out()
                for slot in range(self.zone.size):
                    counts[self.zone.points[slot]][self.owner(self.zone.points[slot])] += 1
        if signal.expired():
            return None
        total = float(playouts)
        return {
            p: (counts[p][g.BLACK] / total, counts[p][g.WHITE] / total)
            for p in range(self.root.span)
            if self.zone.holds[p]
        }

    def play_out(self) -> None:
        """Plays until both sides pass, or for so long that the moves must be in a cycle."""
        b = cython.address(self.now)
        for _ in range(4 * self.zone.size + 20):
            if b.passes >= 2:
                break
            point = policy.choose(b, cython.address(self.zone), cython.address(self.rng))
            if not self.amaf[point]:
                self.amaf[point] = b.turn
            board.play(b, point)
        board.find_territory(b, self.owners)

    def owner(self, point: int) -> int:
        """Returns the colour that holds or encloses a point after `play_out`, or else EDGE."""
        return self.now.points[point].colour or self.owners[point]


class Fight(ZonePlayouts):
    """A local game for the Monte Carlo search, which the defender wins by keeping most of a group.

    A seki is enough to win. Neither side has ko threats outside the zone.
    """

    if not cython.compiled:
        stones: list[int]
        focus: list[int]

    def __init__(
        self,
        state: GobanState,
        zone: Collection[int],
        focus: Collection[int],
        group: Collection[int],
        turn: int,
    ) -> None:
        """Sets up a fight whose tree tries the `focus` points, and those beside the last move."""
        ZonePlayouts.__init__(self, state, zone)
        self.root.turn, self.stone_count = turn, 0
        for point in range(self.root.span):
            self.focus[point] = point in focus
            if point in group:
                self.defender = self.root.points[point].colour
                self.stones[self.stone_count] = point
                self.stone_count += 1
        self.keys, self.expand_after = self.root.span, 2
        self.exploration, self.rave_fade = 0.25, 0.02

    def list_moves(self, root: bool) -> int:
        b = cython.address(self.now)
        if b.passes >= 2:
            return 0
        for slot in range(self.zone.size):
            point: int = cython.declare(cython.int, self.zone.points[slot])
            if b.points[point].colour != g.EMPTY or not tactics.may_play(b, point):
                continue
            if tactics.is_sensible(b, point):
                if self.focus[point] or self._is_near_last(point):
                    self.add_move(point, point, 1, 1, 0)
            elif self.focus[point] and not tactics.is_eye(b, point, b.turn):
                self.add_move(point, point, 1, 3, 0)  # a big sacrifice, as bent four needs
        return self.add_move(g.PASS, 0, 1, 1, 0)

    def playout(self) -> float:
        self.play_out()
        lost: int = cython.declare(cython.int, 0)
        for index in range(self.stone_count):
            lost += self.owner(self.stones[index]) == self.defender ^ g.EDGE
        winner = self.defender ^ g.EDGE if 2 * lost > self.stone_count else self.defender
        return self.reward_for(1 if winner == g.BLACK else -1, 1)

    def _is_near_last(self, point: int) -> bool:
        for step in range(8):
            if point + self.now.around[step] == self.now.last:
                return self.now.last != g.PASS
        return False
