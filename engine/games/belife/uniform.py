# cython: annotation_typing=False
"""Simulates Belife for the search, with a simple ko in place of the repetition rule."""

import cython

if not cython.compiled:
    from turnwire.engine.games.belife import layout as be
    from turnwire.engine.games.belife import pieces, shifts
    from turnwire.engine.games.belife.rules import BelifeState
    from turnwire.engine.games.goban import board
    from turnwire.engine.games.goban import layout as g
    from turnwire.engine.search.simulation import Simulation
    from turnwire.engine.support.intrinsics.rng import random_below


class UniformSimulation(Simulation):
    """Plain UCT that knows only the rules, and whose playouts choose moves uniformly."""

    if not cython.compiled:
        root: be.Position
        now: be.Position
        owners: list[int]

    def __init__(self, state: BelifeState, komi: float, seed: int) -> None:
        super().__init__(seed)
        be.copy_position(
            cython.address(self.root), cython.address(cython.cast(BelifeState, state).now)
        )
        self.komi, self.max_plies = komi, state.max_plies
        self.position = cython.address(self.now)
        self.position_size = be.position_bytes(cython.address(self.root))
        self.cells = self.root.board.size * self.root.board.size

    def rewind(self) -> int:
        be.copy_position(cython.address(self.now), cython.address(self.root))
        return 0

    def mover(self) -> int:
        return self.now.board.turn - g.BLACK

    def list_moves(self, root: bool) -> int:
        pos, b = cython.address(self.now), cython.address(self.now.board)
        if self.is_over():
            return 0
        start = random_below(cython.address(self.rng), b.span)  # untried moves are visited in order
        for offset in range(b.span):
            cell = (start + offset) % b.span
            if b.points[cell].colour == g.EMPTY:
                if cell != b.ko and g.is_playable(b, cell, b.turn):
                    self.add_placements(cell, root)
            elif b.points[cell].colour == b.turn:
                if pos.partner[cell]:
                    self.add_shifts(cell)
            elif pieces.can_hire(pos, cell, b.turn):
                self.add_if_safe(be.new_move(be.HIRE, 0, cell))
        return self.add_other(g.PASS)

    def advance(self, move: int) -> int:
        pieces.apply(cython.address(self.now), move)
        return 0

    def playout(self) -> float:
        pos, b = cython.address(self.now), cython.address(self.now.board)
        for _ in range(6 * b.span):
            if self.is_over():
                break
            pieces.apply(pos, self.choose())
        lead: int = cython.declare(cython.int, board.find_territory(b, self.owners))
        lead += be.material_lead(pos)
        return self.reward_for(lead - self.komi, 2 * b.size)

    def record_owners(self) -> None:
        g.add_owners(cython.address(self.now.board), self.owners, self.owned)
        self.owned_samples += 1

    def add_placements(self, cell: int, root: bool) -> int:
        for kind in range(5):
            self.add_move(be.new_move(1 << kind, 0, cell), 0, 0, 0, 0)
        return 0

    def add_shifts(self, cell: int) -> int:
        moves: list[int] = cython.declare("int[40]")
        for index in range(shifts.list_shifts(cython.address(self.now), cell, moves)):
            self.add_if_safe(moves[index])
        return 0

    def add_if_safe(self, move: int) -> int:
        return self.add_other(move) if self.is_safe(move) else 0

    def add_other(self, move: int) -> int:
        return self.add_move(move, 0, 0, 0, 0)

    def choose(self) -> int:
        """Picks a playout's next move, by sampling all conceivable moves until one is legal."""
        members: list[int] = cython.declare("short[421]")
        for_hire: list[int] = cython.declare("short[421]")
        pos, b = cython.address(self.now), cython.address(self.now.board)
        movers = hires = 0
        for cell in range(b.span):
            point = cython.address(b.points[cell])
            if pos.partner[cell] and point.colour == b.turn and pos.kinds[cell] != be.EQUIPMENT:
                members[movers] = cell
                movers += 1
            elif pos.free[g.WHITE - b.turn][cell] & (be.WORKER | be.MANAGER):
                for_hire[hires] = cell
                hires += 1
        choices = 5 * b.empties + hires + 40 * movers + 1
        while True:
            draw = random_below(cython.address(self.rng), choices) - 1
            if draw < 0:
                return g.PASS
            if draw < 5 * b.empties:
                cell = b.points[draw // 5].empty_point
                if cell != b.ko and g.is_playable(b, cell, b.turn):
                    return be.new_move(1 << draw % 5, 0, cell)
                continue
            draw -= 5 * b.empties
            if draw < hires:
                move = be.new_move(be.HIRE, 0, for_hire[draw])
            else:
                move = self._guess_shift(members[(draw - hires) // 40], (draw - hires) % 40)
            if move and not pieces.flaw(pos, move) and self.is_safe(move):
                return move

    def _guess_shift(self, cell: int, guess: int) -> int:
        """Returns a member's shift number `guess`, out of 40 conceivable ones, or else 0."""
        target = cell
        if self.now.kinds[cell] == be.MONEY:
            for _ in range(guess + 1 if guess < 4 else 0):
                target = self.now.partner[target]
            return be.new_move(0, cell, target) if guess < 4 else 0
        for _ in range(guess // 8 + 1):
            target += self.now.board.around[guess % 8]
            if self.now.board.points[target].colour == g.EDGE:
                return 0
        colour = self.now.board.points[target].colour
        return be.new_move(0, cell, target) if colour == g.EMPTY else 0

    def is_over(self) -> bool:
        return self.now.board.passes >= 2 or 0 < self.max_plies <= self.now.plies

    def is_safe(self, move: int) -> bool:
        """Returns whether a flawless shift or hire avoids suicide."""
        after: be.Position = cython.declare(be.Position)
        b, origin, target = cython.address(self.now.board), be.origin_of(move), be.target_of(move)
        if g.sides_of(b, target, g.EMPTY) or self.now.kinds[origin] == be.MONEY:
            return True
        may_capture = not origin
        for side in range(4 if origin else 0):
            other = target + b.around[side]
            if b.points[other].colour == b.turn:
                # Each part of the member's own chain gets the cell that it leaves as a liberty.
                if b.points[other].chain == b.points[origin].chain or not g.in_atari(b, other):
                    return True
            elif b.points[other].colour != g.EDGE and g.in_atari(b, other):
                may_capture = True
        if not may_capture:
            return False
        be.copy_position(cython.address(after), cython.address(self.now))
        return pieces.apply(cython.address(after), move)
